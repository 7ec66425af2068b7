package sorter

import (
	"context"
	_ "embed"
	"errors"
	"math"
	"slices"
	"strings"
)

// Model gives each text a vector, all of one length.
type Model interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

var (
	//go:embed ordinary.txt
	ordinaryFile string
	//go:embed changes.txt
	changesFile string
)

func linesOf(file string) []string {
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(file), "\n"), func(line string) bool { return line[0] == '#' })
}

// vector has length 1, so the product of two is the cosine between them.
type vector []float32

func (v vector) dot(other vector) (sum float32) {
	other = other[:len(v)]
	for i, x := range v {
		sum += x * other[i]
	}
	return sum
}

// from is the direction in which v lies from a point.
func (v vector) from(origin vector) vector {
	moved := slices.Clone(v)
	for i, x := range origin {
		moved[i] -= x
	}
	return unit(moved)
}

func unit(v vector) vector {
	length := max(float32(math.Sqrt(float64(v.dot(v)))), math.SmallestNonzeroFloat32)
	scaled := make(vector, len(v))
	for i, x := range v {
		scaled[i] = x / length
	}
	return scaled
}

func mean(vectors []vector) vector {
	sum := make(vector, len(vectors[0]))
	for _, v := range vectors {
		for i, x := range v {
			sum[i] += x / float32(len(vectors))
		}
	}
	return sum
}

// space measures from the middle of ordinary texts, where unrelated ones stand at about 0 with any model.
type space struct {
	model  Model
	origin vector
}

func newSpace(ctx context.Context, model Model, ordinary []string) (space, error) {
	vectors, err := space{model: model}.place(ctx, ordinary)
	if err != nil {
		return space{}, err
	}
	return space{model, mean(vectors)}, nil
}

func (s space) place(ctx context.Context, texts []string) ([]vector, error) {
	raw, err := s.model.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	vectors := make([]vector, len(raw))
	for i, v := range raw {
		if s.origin != nil && len(v) != len(s.origin) {
			return nil, errors.New("the embedding model has changed the length of its vectors")
		}
		vectors[i] = unit(v).from(s.origin)
	}
	return vectors, nil
}
