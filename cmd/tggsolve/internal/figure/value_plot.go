package figure

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/plot/plotter"
)

// A ValuePlot shows quantities against the number of vertices or against a parameter, with one panel for each.
type ValuePlot struct {
	Titles
	ParameterName string   // empty for a plot against the number of vertices
	AxisTitles    []string // by quantity
	Families      []Family // which share each panel
}

// A Family is the models of one curve, which differ only in their size or in the parameter.
type Family struct {
	Name   string // in the legend, if there are several
	Models []ModelValues
}

// ModelValues are the quantities of one model of a [Family].
type ModelValues struct {
	X      float64   // the number of vertices, or the parameter
	Values []float64 // by quantity
}

func (s ValuePlot) layOut(r *renderer) ([]*page, error) {
	if len(s.Families) == 0 || len(s.AxisTitles) == 0 {
		return nil, errors.New("the plot has no graph or no quantity")
	}
	panels := make([]panel, len(s.AxisTitles))
	for quantity, title := range s.AxisTitles {
		panels[quantity] = panel{title: title, startsAtData: s.ParameterName != ""}
		for i, family := range s.Families {
			curve := series{name: family.Name, style: chooseSeriesStyle(i)}
			for _, model := range family.Models {
				curve.points = append(curve.points, plotter.XY{X: model.X, Y: model.Values[quantity]})
			}
			slices.SortStableFunc(curve.points, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
			if s.ParameterName == "" {
				curve.markers = curve.points
			}
			panels[quantity].series = append(panels[quantity].series, curve)
		}
	}
	shareLegend(panels)
	drawn := r.drawPanels(panels, cmp.Or(s.ParameterName, "vertices $n$"))
	return []*page{stackPages(1, drawn, r.newDescription(s.Description))}, nil
}
