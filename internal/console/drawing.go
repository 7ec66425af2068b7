package console

import (
	"cmp"
	"fmt"
	"slices"
)

// Sizes in a drawing, in pixels.
const (
	boxWidth, boxHeight = 168, 58
	columnGap, rowGap   = 44, 16
	drawingMargin       = 8
	headingHeight       = 26
	// A box's lines hold this many characters.
	titleLength, detailLength = 20, 25
)

// drawing is boxes in columns, joined from left to right.
type drawing struct {
	Width, Height int
	Headings      []heading
	Boxes         []*box
	Arrows        []*arrow
}

type heading struct {
	X    int
	Text string
}

type box struct {
	Kind, Title, Detail string
	Tone, Link          string
	// Stacked boxes stand for several nodes.
	Stacked, Selected bool
	X, Y              int
	column            int
}

type arrow struct {
	from, to      *box
	Inferred, Cut bool
	Label         string
	Path          string
	// X and Y are where its label goes.
	X, Y       int
	TipX, TipY int
}

// ShortTitle fits the box, whose tooltip has the whole title.
func (b *box) ShortTitle() string { return shorten(titleLength, b.Title) }

// ShortDetail fits the box.
func (b *box) ShortDetail() string { return shorten(detailLength, b.Detail) }

// arrange centres each column and orders it by where its arrows come from, so that few of them cross.
func (d *drawing) arrange() {
	var columns [][]*box
	rows := 0
	for _, b := range d.Boxes {
		for len(columns) <= b.column {
			columns = append(columns, nil)
		}
		columns[b.column] = append(columns[b.column], b)
		rows = max(rows, len(columns[b.column]))
	}
	top := drawingMargin
	if len(d.Headings) > 0 {
		top += headingHeight
	}
	left := func(column int) int { return drawingMargin + column*(boxWidth+columnGap) }
	for i := range d.Headings {
		d.Headings[i].X = left(i)
	}
	parents := map[*box][]*box{}
	for _, a := range d.Arrows {
		parents[a.to] = append(parents[a.to], a.from)
	}
	pull := func(b *box) (y int) {
		for _, parent := range parents[b] {
			y += parent.Y
		}
		return y / max(len(parents[b]), 1)
	}
	for i, column := range columns {
		slices.SortStableFunc(column, func(a, b *box) int { return cmp.Compare(pull(a), pull(b)) })
		for row, b := range column {
			b.X, b.Y = left(i), top+(2*row+rows-len(column))*(boxHeight+rowGap)/2
		}
	}
	d.Width, d.Height = left(len(columns))-columnGap+drawingMargin, top+rows*(boxHeight+rowGap)
	for _, a := range d.Arrows {
		a.route()
	}
}

// route curves between neighbouring columns. A longer arrow passes the columns between in the gap under a row.
func (a *arrow) route() {
	x, y := a.from.X+boxWidth, a.from.Y+boxHeight/2
	a.Path = fmt.Sprintf("M%d %d", x, y)
	curve := func(toX, toY int) {
		middle := (x + toX) / 2
		a.Path += fmt.Sprintf("C%d %d %d %d %d %d", middle, y, middle, toY, toX, toY)
		a.X, a.Y, x, y = middle, (y+toY)/2, toX, toY
	}
	if a.to.column > a.from.column+1 {
		curve(x+columnGap, max(a.from.Y, a.to.Y)+boxHeight+rowGap/2)
		curve(a.to.X-columnGap, y)
	}
	a.TipX, a.TipY = a.to.X, a.to.Y+boxHeight/2
	curve(a.TipX-6, a.TipY)
}
