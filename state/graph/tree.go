package graph

import (
	"fmt"
	"slices"
)

// A Tree is a spanning tree rooted at vertex 0. The caller must not modify it.
type Tree struct {
	Order  []int32 // the vertices in depth-first preorder
	Parent []int32 // [None] at the root
	Size   []int32 // the vertex count of each vertex's branch, including the vertex

	children             []int32 // those of v are children[childStart[v]:childEnd[v]]
	childStart, childEnd []int32
}

// NewTree returns the tree whose edges appendNeighbors lists, in linear time.
// If they contain a cycle or do not span, the error is a [*ClassError].
func NewTree(vertexCount int, appendNeighbors func(dst []int32, v int) []int32) (*Tree, error) {
	if vertexCount < 1 {
		return nil, fmt.Errorf("vertex count is %d; expected at least 1", vertexCount)
	}
	const stackCapacity = 16
	n := vertexCount
	storage := make([]int32, 6*n+2*stackCapacity) // one allocation, because a census builds millions of trees
	t := &Tree{
		Order: storage[:0:n], Parent: storage[n : 2*n : 2*n], Size: storage[2*n : 3*n : 3*n],
		children: storage[3*n : 3*n : 4*n], childStart: storage[4*n : 5*n], childEnd: storage[5*n : 6*n],
	}
	stack := storage[6*n : 6*n+1 : 6*n+stackCapacity]
	neighbors := storage[6*n+stackCapacity:]
	t.Parent[0] = None
	t.Size[0] = 1 // a positive size marks a vertex as reached
	for len(stack) > 0 {
		v := stack[len(stack)-1]
		t.Order = append(t.Order, v)
		t.childStart[v] = int32(len(t.children))
		neighbors = appendNeighbors(neighbors[:0], int(v))
		for _, u := range neighbors {
			if u == t.Parent[v] {
				continue
			}
			if t.Size[u] != 0 {
				return nil, &ClassError{Class: "a tree", Witness: "it has the cycle", Vertices: t.findCycle(v, u)}
			}
			t.Parent[u] = v
			t.Size[u] = 1
			t.children = append(t.children, u)
		}
		t.childEnd[v] = int32(len(t.children))
		stack = append(stack[:len(stack)-1], t.Children(v)...)
	}
	if len(t.Order) < n {
		return nil, &ClassError{
			Class:    "connected",
			Witness:  "no path joins",
			Vertices: []int{0, slices.Index(t.Size, 0)},
		}
	}
	for _, v := range slices.Backward(t.Order[1:]) {
		t.Size[t.Parent[v]] += t.Size[v]
	}
	return t, nil
}

// findCycle returns the cycle that the edge from v to u closes.
func (t *Tree) findCycle(v, u int32) []int {
	listFromRoot := func(v int32) (path []int) {
		for ; v != None; v = t.Parent[v] {
			path = append(path, int(v))
		}
		slices.Reverse(path)
		return path
	}
	first, second := listFromRoot(v), listFromRoot(u)
	for len(first) > 1 && len(second) > 1 && first[1] == second[1] {
		first, second = first[1:], second[1:]
	}
	slices.Reverse(second[1:])
	return append(first, second[1:]...)
}

// Children returns the children of v. The caller must not modify them.
func (t *Tree) Children(v int32) []int32 { return t.children[t.childStart[v]:t.childEnd[v]] }

// AppendNeighbors appends the tree neighbours of v to dst: its children, and then its parent.
func (t *Tree) AppendNeighbors(dst []int32, v int) []int32 {
	dst = append(dst, t.Children(int32(v))...)
	if t.Parent[v] != None {
		dst = append(dst, t.Parent[v])
	}
	return dst
}

// HasEdge reports whether u and v are adjacent in the tree.
func (t *Tree) HasEdge(u, v int) bool { return int(t.Parent[u]) == v || int(t.Parent[v]) == u }

// BranchSize returns the number of vertices on u's side of the tree edge from u to v.
func (t *Tree) BranchSize(u, v int) int {
	if int(t.Parent[u]) == v {
		return int(t.Size[u])
	}
	return len(t.Order) - int(t.Size[v])
}
