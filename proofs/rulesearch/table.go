package rulesearch

import (
	"fmt"
	"slices"

	"tggsolve/state"
)

// An action is the value of a table entry: the direction of the receiver, or one of the constants.
type action uint8

const (
	inactive = action(state.DirectionCount) + iota
	unassigned
)

// A table holds an action for each entry of a domain.
type table []action

// A domain is the set of neighbourhoods that a table distinguishes.
type domain struct {
	outerCellMask state.DirectionSet // empty for radius 1
	entries       []state.Neighborhood
	indexes       [state.AllDirections + 1][state.AllDirections + 1]uint8 // by incident edges and outer cells
}

// newDomain lists the entries by degree. Entry 0 stands for every set of
// neighbours that is not one arc, and is always inactive.
func newDomain(radius int) *domain {
	d := &domain{entries: []state.Neighborhood{{}}}
	if radius > 1 {
		d.outerCellMask = state.AllDirections
	}
	for _, arc := range listArcs() {
		for outerCells := range (arc.Sides() & d.outerCellMask).IterateSubsets() {
			d.indexes[arc][outerCells] = uint8(len(d.entries))
			d.entries = append(d.entries, newArcNeighborhood(arc, outerCells))
		}
	}
	return d
}

func listArcs() (arcs []state.DirectionSet) {
	for directions := range state.AllDirections.IterateSubsets() {
		if directions.CountArcs() == 1 {
			arcs = append(arcs, directions)
		}
	}
	slices.SortStableFunc(arcs, func(a, b state.DirectionSet) int { return a.Len() - b.Len() })
	return arcs
}

func newArcNeighborhood(arc, outerCells state.DirectionSet) state.Neighborhood {
	return state.Neighborhood{Spokes: arc, LinkEdges: arc.Sides(), OuterCells: outerCells}
}

func (d *domain) findIndex(incidentEdges, outerCells state.DirectionSet) int {
	return int(d.indexes[incidentEdges][outerCells&d.outerCellMask&incidentEdges.Sides()])
}

func (d *domain) newTable() table {
	t := slices.Repeat(table{unassigned}, len(d.entries))
	t[0] = inactive
	return t
}

// assignRule assigns every entry in which rule can match. It returns false if no table contains both t and rule.
func (d *domain) assignRule(t table, rule state.Rule) bool {
	sides := rule.Neighbours.Sides()
	for optionalCells := range (sides &^ rule.Requires &^ rule.Forbids).IterateSubsets() {
		index := d.findIndex(rule.Neighbours, rule.Requires|optionalCells)
		if t[index] != unassigned && t[index] != action(rule.To) {
			return false
		}
		t[index] = action(rule.To)
	}
	return true
}

func (d *domain) transformTable(t table, symmetry state.Symmetry) table {
	image := d.newTable()
	for i, entry := range d.entries {
		value := t[i]
		if value < inactive {
			value = action(symmetry.TransformDirection(state.Direction(value)))
		}
		index := d.findIndex(symmetry.TransformDirections(entry.Spokes), symmetry.TransformSides(entry.OuterCells))
		image[index] = value
	}
	return image
}

// mergeRules returns the rules of a complete table, named by degree as in "D2.1".
func (d *domain) mergeRules(t table) (rules []state.Rule) {
	for _, arc := range listArcs() {
		rules = d.appendMergedRules(rules, t, state.Rule{Neighbours: arc})
	}
	var ruleCounts [state.DirectionCount]int // by degree
	for i := range rules {
		degree := rules[i].Neighbours.Len()
		ruleCounts[degree]++
		rules[i].Name = fmt.Sprintf("D%d.%d", degree, ruleCounts[degree])
	}
	return rules
}

// appendMergedRules covers the entries that rule matches. By Shannon expansion, it
// splits rule only on an outer cell on which their action depends.
func (d *domain) appendMergedRules(rules []state.Rule, t table, rule state.Rule) []state.Rule {
	getAction := func(optionalCells state.DirectionSet) action {
		return t[d.findIndex(rule.Neighbours, rule.Requires|optionalCells)]
	}
	freeSides := rule.Neighbours.Sides() &^ rule.Requires &^ rule.Forbids
	for side := range freeSides.All() {
		for optionalCells := range freeSides.IterateSubsets() {
			if getAction(optionalCells) == getAction(optionalCells.With(side)) {
				continue
			}
			withCell, withoutCell := rule, rule
			withCell.Requires = rule.Requires.With(side)
			withoutCell.Forbids = rule.Forbids.With(side)
			return d.appendMergedRules(d.appendMergedRules(rules, t, withCell), t, withoutCell)
		}
	}
	if getAction(0) == inactive {
		return rules
	}
	rule.To = state.Direction(getAction(0))
	return append(rules, rule)
}
