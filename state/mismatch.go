package state

// A Mismatch lists the conditions of a [Rule] that a neighbourhood fails. The zero value is a match.
type Mismatch struct {
	Neighbours     DirectionSet // in the rule or in the neighbourhood, but not in both
	MissingEdges   DirectionSet // the sides between the rule's neighbours that are not edges
	MissingCells   DirectionSet // the sides that lack a required outer cell
	ForbiddenCells DirectionSet // the sides that have a forbidden outer cell
}

// FindMismatch returns the reasons why the rule does not apply to a vertex with neighbourhood n.
func (r Rule) FindMismatch(n Neighborhood) Mismatch {
	return Mismatch{
		Neighbours:     r.Neighbours ^ n.Spokes,
		MissingEdges:   r.Neighbours.Sides() &^ n.LinkEdges,
		MissingCells:   r.Requires &^ n.OuterCells,
		ForbiddenCells: r.Forbids & n.OuterCells,
	}
}
