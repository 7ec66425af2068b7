// Package linear is a linear classifier over hashed features, with weights for each of two channels.
package linear

import "math"

const featureBits = 18

// Feature is the place of a weight.
type Feature uint32

// Hash gives the feature of a kind with two arguments.
func Hash(kind, a, b uint32) Feature {
	h := (uint64(a)<<32 | uint64(b)) + uint64(kind)*0x9e3779b97f4a7c15
	h = (h ^ h>>31) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>29) * 0x94d049bb133111eb
	return Feature(h >> (64 - featureBits))
}

// Channel is 0 or 1. The same features may mean one thing in one channel and another in the other.
type Channel int

// Model is a signed byte for each feature and channel. It is used as it is stored, so it takes no time to load.
type Model string

// unit is the weight that a byte's 1 stands for.
const unit = 1.0 / 64

// Sum is what some features weigh together.
type Sum struct{ weight, features int }

// Plus is the sum of two texts read as one.
func (s Sum) Plus(other Sum) Sum { return Sum{s.weight + other.weight, s.features + other.features} }

// Weigh adds up the weights of features.
func (m Model) Weigh(features []Feature, channel Channel) Sum {
	sum := Sum{features: len(features)}
	for _, f := range features {
		sum.weight += int(int8(m[2*int(f)+int(channel)]))
	}
	return sum
}

// Margin is about 1 for what resembles the positive examples, and about -1 for the negative ones.
func (s Sum) Margin() float64 { return float64(s.weight)*unit*scale(s.features) + bias }

// bias is fixed, not learned, so that a text of unknown features is negative.
const bias = -1

// scale keeps a long text from reaching a large margin by its length, and a short one by a single feature.
func scale(features int) float64 { return 1 / math.Sqrt(float64(features+30)) }
