package console

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
)

func showOverview(v *visit) {
	overview := v.load("overview", with(client.Guard("overview"), "days", v.query("days")))
	v.load("incidents", with(client.Guard("incidents"), "state", "open", "limit", "4"))
	pending := 0.0
	var unsealed []string
	for _, set := range v.get(client.Guard("record-sets")).Get("items").Array() {
		pending += set.Get("pending").Num
		if set.Get("records").Num > 0 && !set.Get("sealed").Bool() {
			unsealed = append(unsealed, set.Get("name").Str)
		}
	}
	v.data["pending_records"], v.data["unsealed"] = pending, unsealed
	v.data["down"] = overview.Get(`services|@values|#(=="down")`).Exists()
	v.data["actions"] = drawColumns(overview, "allow", "hold", "block")
	v.data["writes"] = drawColumns(overview, "clean", "suspicious", "quarantine")
	v.data["classes"] = drawBars(overview.Get("memories_by_class"))
}

// Sizes in a chart of columns.
const (
	plotLeft, plotTop     = 40.0, 8.0
	plotWidth, plotHeight = 440.0, 120.0
)

// columns is a chart of verdicts over time, stacked.
type columns struct {
	Blocks      []block
	Series      []bar
	Top, Total  int
	First, Last string
}

type block struct {
	X, Y, Width, Height float64
	Tone, Title         string
}

type bar struct {
	Name  string
	Count int
	Share float64
}

func drawColumns(overview gjson.Result, verdicts ...string) columns {
	buckets, layout := overview.Get("verdicts").Array(), "2 Jan"
	if overview.Get("bucket").Str == "hour" {
		layout = "2 Jan 15:04"
	}
	chart := columns{Series: make([]bar, len(verdicts)), Top: 4}
	for _, bucket := range buckets {
		sum := 0
		for i, verdict := range verdicts {
			n := int(bucket.Get(verdict).Int())
			chart.Series[i].Name = verdict
			chart.Series[i].Count += n
			sum += n
		}
		chart.Top, chart.Total = max(chart.Top, sum), chart.Total+sum
	}
	for i, bucket := range buckets {
		chart.Last = bucket.Get("at").Time().UTC().Format(layout)
		chart.First = cmp.Or(chart.First, chart.Last)
		step, y := plotWidth/float64(len(buckets)), plotTop+plotHeight
		for _, verdict := range verdicts {
			if n := bucket.Get(verdict).Num; n > 0 {
				height := max(plotHeight*n/float64(chart.Top), 2) // one block among thousands must still show
				y -= height
				title := fmt.Sprintf("%s: %s %s", chart.Last, number(n), verdict)
				chart.Blocks = append(chart.Blocks, block{plotLeft + step*(float64(i)+0.18), y, step * 0.64, height, tone(verdict), title})
			}
		}
	}
	return chart
}

// drawBars orders counts, largest first, each as a share of the largest.
func drawBars(counts gjson.Result) (bars []bar) {
	for name, n := range counts.Map() {
		if n.Num > 0 {
			bars = append(bars, bar{Name: name, Count: int(n.Int())})
		}
	}
	slices.SortFunc(bars, func(a, b bar) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	for i := range bars {
		bars[i].Share = float64(bars[i].Count) / float64(bars[0].Count)
	}
	return bars
}
