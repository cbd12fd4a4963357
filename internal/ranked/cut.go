package ranked

import (
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/state/graph"
)

// A cut divides the vertices into the row part and the column part. Every cut gives the same chain.
type cut struct {
	rowPart, columnPart graph.Set
	columnVertexCount   int

	boundary            graph.Set // of both parts
	innerColumnVertices graph.Set
	contextMask         graph.Set         // the row vertices that the rules of the column part read
	dependencies        map[int]graph.Set // of each boundary vertex of the row part
}

func (c *cut) assign(rule *leafRule, columnVertices []int32) {
	vertexCount := len(rule.Tree.Order)
	sets := [...]*graph.Set{&c.rowPart, &c.columnPart, &c.boundary, &c.innerColumnVertices, &c.contextMask}
	for _, set := range sets {
		*set = resetSlice(*set, (vertexCount+63)/64)
	}
	for v := range vertexCount {
		c.rowPart.Toggle(v)
	}
	c.columnVertexCount = len(columnVertices)
	if len(columnVertices) == 0 {
		return
	}
	for _, v := range columnVertices {
		c.rowPart.Toggle(int(v))
		c.columnPart.Toggle(int(v))
	}
	c.dependencies = map[int]graph.Set{}
	var dependencies []int32
	for v := range vertexCount {
		dependencies = rule.appendDependencies(dependencies[:0], v)
		isColumn := c.columnPart.Has(v)
		if !slices.ContainsFunc(dependencies, func(u int32) bool { return c.columnPart.Has(int(u)) != isColumn }) {
			if isColumn {
				c.innerColumnVertices.Toggle(v)
			}
			continue
		}
		c.boundary.Toggle(v)
		mask := c.contextMask
		if !isColumn {
			mask = make(graph.Set, len(c.rowPart))
			c.dependencies[v] = mask
		}
		for _, u := range dependencies {
			if !isColumn || c.rowPart.Has(int(u)) {
				addMember(mask, int(u))
			}
		}
	}
}

// The costs of a cut, in nanoseconds, from BenchmarkCuts.
const (
	costPerCut          = 30_000
	costPerState        = 100 // without a column part
	costPerRow          = 400
	costPerSegment      = 60
	costPerEmptySegment = 5
	costPerColumn       = 900
	// Under partial leaf removal, a column belongs to about this many times as many closures.
	closuresPerColumn = 4
)

// minVerticesForCut is the vertex count below which a cut seldom saves the cost of choosing it.
const minVerticesForCut = 12

// A forest is some branches that are attached to one vertex, with counts that saturate.
type forest struct {
	vertexCount  float64
	choiceCount  float64 // the ways to choose the survivors while that vertex survives
	subtreeCount float64 // within the branches
}

var emptyForest = forest{choiceCount: 1}

func (f forest) join(g forest) forest {
	const maxCount = 1e150
	return forest{
		vertexCount: f.vertexCount + g.vertexCount, choiceCount: min(f.choiceCount*g.choiceCount, maxCount),
		subtreeCount: f.subtreeCount + g.subtreeCount,
	}
}

// addRoot returns the branch that consists of f and the vertex that f is attached to.
func (f forest) addRoot() forest {
	return forest{vertexCount: f.vertexCount + 1, choiceCount: f.choiceCount + 1, subtreeCount: f.countSets()}
}

// countSets returns the number of rows or columns that f has under full leaf removal.
func (f forest) countSets() float64 { return f.choiceCount + f.subtreeCount }

// summarizeBranches returns the branch of each vertex.
func summarizeBranches(tree *graph.Tree) []forest {
	branches := slices.Repeat([]forest{emptyForest}, len(tree.Order))
	for _, v := range slices.Backward(tree.Order) {
		branches[v] = branches[v].addRoot()
		if parent := tree.Parent[v]; parent != graph.None {
			branches[parent] = branches[parent].join(branches[v])
		}
	}
	return branches
}

// chooseColumnPart returns the column vertices that minimise the estimated cost. They are one
// branch or several consecutive branches at one vertex, or none if the tree is small or thin.
func chooseColumnPart(election *compiled.Election) []int32 {
	tree, columnCost := election.Tree, float64(costPerColumn)
	if election.Kind != graph.LeafRemoval {
		columnCost *= closuresPerColumn
	}
	if len(tree.Order) < minVerticesForCut {
		return nil
	}
	below, above := summarizeBranches(tree), make([]forest, len(tree.Order))
	minCost := costPerState*below[0].subtreeCount - costPerCut
	var center int32
	var first, end int // of the chosen neighbours of center
	var branches, suffixes []forest
	for _, v := range tree.Order {
		compareCut := func(columns, rows forest, lo, hi int) {
			// A row without v has one column, but each layer still passes over it.
			cost := rows.countSets()*(costPerRow+costPerEmptySegment*columns.vertexCount) +
				rows.choiceCount*columns.vertexCount*costPerSegment + columns.countSets()*columnCost
			if cost < minCost {
				minCost, center, first, end = cost, v, lo, hi
			}
		}
		children := tree.Children(v)
		branches = branches[:0]
		for _, child := range children {
			branches = append(branches, below[child])
		}
		if tree.Parent[v] != graph.None {
			branches = append(branches, above[v])
		}
		suffixes = append(resetSlice(suffixes, len(branches)), emptyForest)
		for i, branch := range slices.Backward(branches) {
			suffixes[i] = branch.join(suffixes[i+1])
		}
		prefix := emptyForest
		for i, branch := range branches {
			others := prefix.join(suffixes[i+1])
			if i < len(children) {
				above[children[i]] = others.addRoot()
			}
			compareCut(branch, others, i, i+1)
			compareCut(suffixes[i], prefix, i, len(branches))
			prefix = prefix.join(branch)
			compareCut(prefix, suffixes[i+1], 0, i+1)
		}
	}
	return listBranches(tree, center, tree.AppendNeighbors(nil, int(center))[first:end])
}

// listBranches returns the vertices of the branches at center that start at roots.
func listBranches(tree *graph.Tree, center int32, roots []int32) (vertices []int32) {
	isListed := make([]bool, len(tree.Order))
	isListed[center] = true
	for stack := roots; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !isListed[v] {
			isListed[v] = true
			vertices = append(vertices, v)
			stack = tree.AppendNeighbors(stack, int(v))
		}
	}
	return vertices
}
