package testkit

import (
	"fmt"
	"math/rand/v2"

	"tggsolve/state/graph"
)

// NewRandomConnectedGraph returns a random tree with a few more edges. If hasHub, its last vertex is adjacent to all.
func NewRandomConnectedGraph(random *rand.Rand, vertexCount int, hasHub bool) *graph.Adjacency {
	var edges [][2]int
	for v := 1; v < vertexCount; v++ {
		for range 1 + random.IntN(2) {
			edges = append(edges, [2]int{v, random.IntN(v)})
		}
		if hasHub {
			edges = append(edges, [2]int{v - 1, vertexCount - 1})
		}
	}
	return Must(graph.NewAdjacency(vertexCount, edges))
}

// NewRandomScript returns a script with the parameter a, whose rates are positive for 0 < a < 1. The queries of the
// graph occur at random in its conditions, rates and labels. A vertex v waits until v − width is removed, so that
// a small width keeps the chain small. list_moves starts with the statement prefix.
func NewRandomScript(random *rand.Rand, width int, prefix string) string {
	choose := func(options ...string) string { return options[random.IntN(len(options))] }
	chooseCount := func() string {
		return choose("1", "g.label(v)", "g.label(u)", "g.label(u)", "g.degree(v)", "g.degree(u)",
			"len(g.neighbors(u))",
			"int(g.is_simplicial(u))", "int(g.is_cut_vertex(v))", "len(g.survivors())", "int(g.is_alive(v // 2))",
			"int(g.has_edge(u, 0))", "len(g.initial_neighbors(v))", "max(g.label(u), 2)", "[1, 3][g.label(u) % 2]")
	}
	chooseRate := func() string {
		factor := choose("1", "1 / 3", "A", "A", "(1 - A)", "pow(A, 2)", "pow(A + 1, -1)", "(A + 2) / (2 - A * A)")
		return fmt.Sprintf("(1 + %s %% 3) * %s", chooseCount(), factor)
	}
	return fmt.Sprintf(`A = param("a", 1 / 2)
def list_moves(g, v):
    %s
    if v >= %d and g.is_alive(v - %[2]d):
        return []
    u = (g.neighbors(v) or [w for w in g.survivors() if w != v])[%s]
    if %s:
        return []
    moves = [move(%s, {u: (%s + %s) %% 3})]
    if %s:
        moves.append(move(%s))
    return moves
`, prefix, width, choose("0", "-1", "-1"),
		choose("False", "False", "False", "g.is_cut_vertex(v)", chooseCount()+" == 2 and v == 1"),
		chooseRate(), chooseCount(), chooseCount(), choose("False", chooseCount()+" > 1"), chooseRate())
}
