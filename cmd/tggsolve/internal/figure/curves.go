package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"tggsolve/internal/enum"
	"tggsolve/solve"
	"tggsolve/state/graphio"
)

// CheckSolutionCount rejects more models than a reader can tell apart in one figure.
func CheckSolutionCount(count int) error {
	const maxSolutionCount = 18
	return checkCount("the number of models in a plot", count, maxSolutionCount)
}

// Curves is the election over time, with one panel for each quantity.
type Curves struct {
	Titles
	Solutions  []TransientSolution // which share each panel
	Quantities []Quantity
}

// A TransientSolution is the transient distribution of one model.
type TransientSolution struct {
	Name   string // in the legend, if there are several
	Input  graphio.Input
	Points []solve.Snapshot // in order of time
}

// A Quantity is a function of time that [Curves] can show.
type Quantity uint8

// The quantities.
const (
	Finished      Quantity = iota // the distribution function of the election time T
	Elected                       // each vertex's probability of having been elected
	MeanSurvivors                 // the expected number of survivors
	NoLeader                      // the probability of having reached a deadlock
)

func (q Quantity) String() string {
	return enum.Format(q, "finished", "elected", "survivors", "no-leader")
}

func (q Quantity) axisTitle() string {
	return enum.Format(q, "$P(T ≤ t)$", "elected by $t$", "mean survivors", "no leader by $t$")
}

// evaluate returns q in a snapshot. Only [Elected] depends on the vertex.
func (q Quantity) evaluate(s *solve.Snapshot, vertex int) float64 {
	switch q {
	case Elected:
		return s.Elected[vertex].Float64()
	case MeanSurvivors:
		return s.MeanSurvivors.Float64()
	case NoLeader:
		return s.NoLeader.Float64()
	}
	return s.Finished.Float64()
}

// A series is one curve. One without a name is not in the legend.
type series struct {
	name    string
	style   style
	points  plotter.XYs
	markers plotter.XYs
}

// Okabe and Ito's colours, and a dash pattern for each, for greyscale print.
var (
	seriesColors = [...]color.Color{
		blue, vermilion, color.RGBA{G: 0x9e, B: 0x73, A: 0xff}, color.RGBA{R: 0xcc, G: 0x79, B: 0xa7, A: 0xff},
		color.RGBA{R: 0xe6, G: 0x9f, A: 0xff}, color.Black,
	}
	seriesDashes = [len(seriesColors)][]vg.Length{nil, {4, 1.8}, {1.1, 1.4}, {5, 1.5, 1.1, 1.5}, {2.4, 2.4}, {8, 2}}
)

// chooseSeriesStyle shifts the dash patterns each time that the colours repeat.
func chooseSeriesStyle(index int) style {
	const count = len(seriesColors)
	return style{stroke: seriesColors[index%count], lineWidth: 1.1, dashes: seriesDashes[(index+index/count)%count]}
}

func (s TransientSolution) newSeries(name string, styleIndex int, q Quantity, vertex int) series {
	points := make(plotter.XYs, len(s.Points))
	for i := range s.Points {
		points[i].X, _ = s.Points[i].T.Float64()
		points[i].Y = q.evaluate(&s.Points[i], vertex)
	}
	return series{name: name, style: chooseSeriesStyle(styleIndex), points: points}
}

func (c Curves) layOut(r *renderer) ([]*page, error) {
	hasNoPoints := func(s TransientSolution) bool { return len(s.Points) == 0 }
	if len(c.Solutions) == 0 || len(c.Quantities) == 0 || slices.ContainsFunc(c.Solutions, hasNoPoints) {
		return nil, errors.New("the curves have no solution, no quantity or no times")
	}
	if err := CheckSolutionCount(len(c.Solutions)); err != nil {
		return nil, err
	}
	panels := make([]panel, len(c.Quantities))
	for i, quantity := range c.Quantities {
		panels[i] = panel{title: quantity.axisTitle(), series: c.listSeries(quantity)}
	}
	var note *page
	if len(c.Solutions) > 1 {
		shareLegend(panels)
		if slices.Contains(c.Quantities, Elected) {
			note = r.newParagraph("Elected: the most and the least likely vertex.", r.width())
		}
	}
	footer := r.newDescription(c.Description)
	return []*page{stackPages(1, r.drawPanels(panels, "time $t$"), note, footer)}, nil
}

func (c Curves) listSeries(quantity Quantity) []series {
	if len(c.Solutions) == 1 {
		return c.listSeriesOfOneModel(quantity)
	}
	var all []series
	for i, solution := range c.Solutions {
		if quantity != Elected {
			all = append(all, solution.newSeries(solution.Name, i, quantity, 0))
			continue
		}
		groups := solution.groupVertices()
		all = append(all, solution.newSeries(solution.Name, i, quantity, groups[0].vertex))
		if len(groups) > 1 {
			all = append(all, solution.newSeries("", i, quantity, groups[len(groups)-1].vertex))
		}
	}
	return all
}

func (c Curves) listSeriesOfOneModel(quantity Quantity) []series {
	solution := c.Solutions[0]
	if quantity != Elected {
		canDeadlock := solution.Points[len(solution.Points)-1].NoLeader.Float64() > 0
		if quantity == Finished && canDeadlock && !slices.Contains(c.Quantities, NoLeader) {
			return []series{
				solution.newSeries("finished", 0, Finished, 0),
				solution.newSeries("no leader", 1, NoLeader, 0),
			}
		}
		return []series{solution.newSeries("", 0, quantity, 0)}
	}
	groups := solution.groupVertices()
	if len(groups) == 1 {
		return []series{solution.newSeries("every vertex", 0, quantity, 0)}
	}
	if len(groups) > len(seriesColors) {
		return []series{
			solution.newSeries("most likely vertex", 0, quantity, groups[0].vertex),
			solution.newSeries("median", 1, quantity, findMedianVertex(groups, solution.Input.Graph.Len())),
			solution.newSeries("least likely", 2, quantity, groups[len(groups)-1].vertex),
		}
	}
	var all []series
	for i, group := range groups {
		name, _ := formatVertexName(solution.Input, group.vertex)
		if group.size > 1 {
			name += fmt.Sprintf(" and %d more", group.size-1)
		}
		all = append(all, solution.newSeries(name, i, quantity, group.vertex))
	}
	return all
}

// A curveGroup is the vertices whose curves of [Elected] coincide in a figure.
type curveGroup struct{ vertex, size int }

// groupVertices returns the groups in decreasing order of their final probability.
func (s TransientSolution) groupVertices() []curveGroup {
	const sampleCount = 6
	var groups []curveGroup
	indexes := map[[sampleCount]string]int{}
	for _, v := range s.Input.Order() {
		var key [sampleCount]string
		for i := range key {
			key[i] = fmt.Sprintf("%.5g", Elected.evaluate(&s.Points[(len(s.Points)-1)*(i+1)/sampleCount], v))
		}
		if _, ok := indexes[key]; !ok {
			indexes[key] = len(groups)
			groups = append(groups, curveGroup{vertex: v})
		}
		groups[indexes[key]].size++
	}
	last := &s.Points[len(s.Points)-1]
	slices.SortStableFunc(groups, func(a, b curveGroup) int {
		return cmp.Compare(Elected.evaluate(last, b.vertex), Elected.evaluate(last, a.vertex))
	})
	return groups
}

func findMedianVertex(groups []curveGroup, vertexCount int) int {
	for count := groups[0].size; 2*count < vertexCount; count += groups[0].size {
		groups = groups[1:]
	}
	return groups[0].vertex
}
