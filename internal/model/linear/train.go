package linear

import (
	"math"
	"math/rand/v2"
)

// Example is a labelled text's features.
type Example struct {
	Features []Feature
	Channel  Channel
	Positive bool
}

const (
	epochs = 12
	// slack is how readily an example is left on the wrong side, to keep the weights small.
	slack = 1.0
	// ownShare is how much of what an example teaches stays in its channel, beside what both learn.
	ownShare = 0.25
)

// Train fits a support vector machine with squared hinge loss, by dual coordinate descent.
// It gives the same bytes on every platform: each product is converted, which forbids fusing it with a sum.
func Train(examples []Example) Model {
	weights := make([][2]float64, 1<<featureBits)
	duals := make([]float64, len(examples))
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The order must repeat.
	for range epochs {
		for _, i := range random.Perm(len(examples)) {
			e, sign, sum := examples[i], -1.0, 0.0
			if e.Positive {
				sign = 1
			}
			for _, f := range e.Features {
				sum += weights[f][e.Channel]
			}
			k := scale(len(e.Features))
			shortfall := 1 - float64(sign*(float64(sum*k)+bias)) - float64(slack*duals[i])
			curvature := float64(float64(len(e.Features))*k*k*(1+ownShare)) + slack
			step := max(-duals[i], shortfall/curvature)
			duals[i] += step
			other, own := float64(step*sign*k), float64(step*sign*k*(1+ownShare))
			for _, f := range e.Features {
				weights[f][e.Channel] += own
				weights[f][1-e.Channel] += other
			}
		}
	}
	model := make([]byte, 0, 2*len(weights))
	for _, pair := range weights {
		for _, weight := range pair {
			model = append(model, byte(int8(max(math.MinInt8, min(math.MaxInt8, math.Round(weight/unit))))))
		}
	}
	return Model(model)
}
