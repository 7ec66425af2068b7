package console

import (
	"cmp"
	"fmt"
	"slices"
)

// Sizes in a drawing, in pixels.
const (
	boxHeight           = 58
	layerGap, memberGap = 44, 16
	drawingMargin       = 8
	headingHeight       = 26
	arrowTip            = 6
)

// drawing is boxes in layers, which follow each other from left to right or, if Down, from top to bottom.
type drawing struct {
	Down                    bool
	BoxWidth, Width, Height int
	Headings                []heading
	Boxes                   []*box
	Arrows                  []*arrow
}

type heading struct {
	X    int
	Text string
}

type point struct{ X, Y int }

type box struct {
	Kind, Title, Detail string
	Tone, Link          string
	// Stacked boxes stand for several nodes.
	Stacked, Selected bool
	At                point
	layer             int
	// along is its place in the direction of the arrows, and across its place within the layer.
	along, across int
}

type arrow struct {
	from, to      *box
	Inferred, Cut bool
	Label, Path   string
	Middle, Tip   point
}

// Fit shortens a line to a box, whose tooltip has all of it.
func (d *drawing) Fit(line string) string { return shorten(d.BoxWidth/8-2, line) }

// turn maps a place along and across the arrows to the page, and back.
func (d *drawing) turn(along, across int) point {
	if d.Down {
		return point{across, along}
	}
	return point{along, across}
}

// arrange centres each layer and orders it by where its arrows come from, so that few of them cross.
func (d *drawing) arrange() {
	var layers [][]*box
	widest := 0
	for _, b := range d.Boxes {
		for len(layers) <= b.layer {
			layers = append(layers, nil)
		}
		layers[b.layer] = append(layers[b.layer], b)
		widest = max(widest, len(layers[b.layer]))
	}
	size := d.turn(d.BoxWidth, boxHeight)
	length, breadth, edge := size.X, size.Y, drawingMargin
	if len(d.Headings) > 0 {
		edge += headingHeight
	}
	start := func(layer int) int { return drawingMargin + layer*(length+layerGap) }
	for i := range d.Headings {
		d.Headings[i].X = start(i)
	}
	parents := map[*box][]*box{}
	for _, a := range d.Arrows {
		parents[a.to] = append(parents[a.to], a.from)
	}
	pull := func(b *box) (sum int) {
		for _, parent := range parents[b] {
			sum += parent.across
		}
		return sum / max(len(parents[b]), 1)
	}
	for i, layer := range layers {
		slices.SortStableFunc(layer, func(a, b *box) int { return cmp.Compare(pull(a), pull(b)) })
		for place, b := range layer {
			b.along, b.across = start(i), edge+(2*place+widest-len(layer))*(breadth+memberGap)/2
			b.At = d.turn(b.along, b.across)
		}
	}
	whole := d.turn(start(len(layers))-layerGap+drawingMargin, edge+widest*(breadth+memberGap))
	d.Width, d.Height = whole.X, whole.Y
	for _, a := range d.Arrows {
		d.route(a, length, breadth)
	}
}

// route curves between neighbouring layers. A longer arrow passes the layers between beside its own boxes.
func (d *drawing) route(a *arrow, length, breadth int) {
	at := func(along, across int) string {
		p := d.turn(along, across)
		return fmt.Sprintf("%d %d ", p.X, p.Y)
	}
	along, across := a.from.along+length, a.from.across+breadth/2
	a.Path = "M" + at(along, across)
	curve := func(toAlong, toAcross int) {
		middle := (along + toAlong) / 2
		a.Path += "C" + at(middle, across) + at(middle, toAcross) + at(toAlong, toAcross)
		a.Middle, along, across = d.turn(middle, (across+toAcross)/2), toAlong, toAcross
	}
	if a.to.layer > a.from.layer+1 {
		curve(along+layerGap, max(a.from.across, a.to.across)+breadth+memberGap/2)
		curve(a.to.along-layerGap, across)
	}
	curve(a.to.along-arrowTip, a.to.across+breadth/2)
	a.Tip = d.turn(a.to.along, across)
}
