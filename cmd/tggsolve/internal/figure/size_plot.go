package figure

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/plot/plotter"
)

// A SizePlot shows quantities against the number of vertices, with one panel for each.
type SizePlot struct {
	Titles
	AxisTitles []string // by quantity
	Families   []Family // which share each panel
}

// A Family is graphs of several sizes, under one rule set and rate law.
type Family struct {
	Name   string // in the legend, if there are several
	Graphs []GraphValues
}

// GraphValues are the quantities of one graph of a [Family].
type GraphValues struct {
	VertexCount int
	Values      []float64 // by quantity
}

func (s SizePlot) layOut(r *renderer) ([]*page, error) {
	if len(s.Families) == 0 || len(s.AxisTitles) == 0 {
		return nil, errors.New("the plot has no graph or no quantity")
	}
	panels := make([]panel, len(s.AxisTitles))
	for quantity, title := range s.AxisTitles {
		panels[quantity].title = title
		for i, family := range s.Families {
			var points plotter.XYs
			for _, g := range family.Graphs {
				points = append(points, plotter.XY{X: float64(g.VertexCount), Y: g.Values[quantity]})
			}
			slices.SortStableFunc(points, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
			curve := series{name: family.Name, style: chooseSeriesStyle(i), points: points, markers: points}
			panels[quantity].series = append(panels[quantity].series, curve)
		}
	}
	shareLegend(panels)
	return []*page{stackPages(1, r.drawPanels(panels, "vertices $n$"), r.newDescription(s.Description))}, nil
}
