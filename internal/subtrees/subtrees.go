// Package subtrees counts the subtrees of a tree, which are the states of leaf removal.
package subtrees

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"tggsolve/state/graph"
)

// Count counts the non-empty subtrees of t, and the ways to remove a leaf
// from a subtree of two or more vertices. Under [graph.LeafRemoval] these are the
// chain's states and transitions.
//
// Give a subtree the value 1+ε for each edge that leaves it, with ε² = 0. The
// subtrees rooted at v then sum to f(v) = Π (1+ε + f(child)). In the sum over all
// subtrees, the real part counts them and the ε part counts the ways to add a
// leaf. Branches whose counts fit a word take one pass. The rest are decomposed
// into heavy paths, each a product of affine maps that is computed by binary
// splitting, so that large counts do not cost quadratic time.
func Count(t *graph.Tree) (subtreeCount, removalCount *big.Int) {
	counter := subtreeCounter{tree: t, wordCounts: countInWords(t)}
	rootedCount, descendantCount := counter.countBranch(0)
	total := rootedCount.add(descendantCount)
	return total.real, total.epsilon
}

type subtreeCounter struct {
	tree       *graph.Tree
	wordCounts []wordCount
}

// A wordCount holds the two parts of f(v), and of the sum over the subtrees rooted
// at proper descendants of v. Arithmetic saturates at math.MaxUint64.
type wordCount struct{ rooted, rootedEpsilon, descendant, descendantEpsilon uint64 }

func (w wordCount) isSaturated() bool {
	return max(w.rooted, w.rootedEpsilon, w.descendant, w.descendantEpsilon) == math.MaxUint64
}

func saturatingMulAdd(a, b, c uint64) uint64 {
	high, low := bits.Mul64(a, b)
	sum, carry := bits.Add64(low, c, 0)
	if high|carry != 0 {
		return math.MaxUint64
	}
	return sum
}

func saturatingAdd(a, b uint64) uint64 { return saturatingMulAdd(a, 1, b) }

func countInWords(t *graph.Tree) []wordCount {
	counts := make([]wordCount, len(t.Order))
	for v := range counts {
		counts[v].rooted = 1
	}
	for _, v := range slices.Backward(t.Order[1:]) {
		child, parent := counts[v], &counts[t.Parent[v]]
		factor := saturatingAdd(child.rooted, 1)
		factorEpsilon := saturatingAdd(child.rootedEpsilon, 1)
		scaledEpsilon := saturatingMulAdd(parent.rootedEpsilon, factor, 0)
		parent.rootedEpsilon = saturatingMulAdd(parent.rooted, factorEpsilon, scaledEpsilon)
		parent.rooted = saturatingMulAdd(parent.rooted, factor, 0)
		parent.descendant = saturatingAdd(parent.descendant, saturatingAdd(child.descendant, child.rooted))
		childEpsilon := saturatingAdd(child.descendantEpsilon, saturatingAdd(child.rooted, child.rootedEpsilon))
		parent.descendantEpsilon = saturatingAdd(parent.descendantEpsilon, childEpsilon)
	}
	return counts
}

// A dual is the dual number real + epsilon·ε.
type dual struct{ real, epsilon *big.Int }

func newDual(realPart, epsilonPart uint64) dual {
	return dual{real: new(big.Int).SetUint64(realPart), epsilon: new(big.Int).SetUint64(epsilonPart)}
}

func (a dual) add(b dual) dual {
	return dual{real: new(big.Int).Add(a.real, b.real), epsilon: new(big.Int).Add(a.epsilon, b.epsilon)}
}

func (a dual) mul(b dual) dual {
	epsilon := new(big.Int).Mul(a.real, b.epsilon)
	product := new(big.Int).Mul(a.epsilon, b.real)
	epsilon.Add(epsilon, product)
	return dual{real: product.Mul(a.real, b.real), epsilon: epsilon}
}

// cutEdge is the value of an edge that leaves a subtree.
var cutEdge = newDual(1, 1)

// An affineMap takes the counts (rooted, descendant) below a segment of a heavy
// path to the counts (a·rooted + b, descendant + c·rooted + d) at its top.
type affineMap struct{ a, b, c, d dual }

// countBranch returns f(v), and the sum over the subtrees rooted at proper descendants of v.
func (c subtreeCounter) countBranch(v int32) (rootedCount, descendantCount dual) {
	var heavyPath []int32
	for c.wordCounts[v].isSaturated() {
		heavyPath = append(heavyPath, v)
		v = c.findHeavyChild(v)
	}
	count := c.wordCounts[v]
	rootedCount = newDual(count.rooted, count.rootedEpsilon)
	descendantCount = newDual(count.descendant, count.descendantEpsilon)
	if len(heavyPath) == 0 {
		return rootedCount, descendantCount
	}
	m := c.composePath(heavyPath)
	return m.a.mul(rootedCount).add(m.b), descendantCount.add(m.c.mul(rootedCount)).add(m.d)
}

func (c subtreeCounter) findHeavyChild(v int32) int32 {
	return slices.MaxFunc(c.tree.Children(v), func(a, b int32) int { return int(c.tree.Size[a] - c.tree.Size[b]) })
}

func (c subtreeCounter) composePath(path []int32) affineMap {
	if len(path) == 1 {
		factor, sum := c.combineLightChildren(c.tree.Children(path[0]), c.findHeavyChild(path[0]))
		return affineMap{a: factor, b: factor.mul(cutEdge), c: cutEdge, d: sum}
	}
	upper, lower := c.composePath(path[:len(path)/2]), c.composePath(path[len(path)/2:])
	return affineMap{
		a: upper.a.mul(lower.a),
		b: upper.a.mul(lower.b).add(upper.b),
		c: upper.c.mul(lower.a).add(lower.c),
		d: upper.c.mul(lower.b).add(upper.d).add(lower.d),
	}
}

// combineLightChildren returns their factor of f(parent), and their part of its
// descendant count. Binary splitting keeps a vertex of high degree subquadratic.
func (c subtreeCounter) combineLightChildren(children []int32, heavyChild int32) (factor, sum dual) {
	if len(children) > 1 {
		leftFactor, leftSum := c.combineLightChildren(children[:len(children)/2], heavyChild)
		rightFactor, rightSum := c.combineLightChildren(children[len(children)/2:], heavyChild)
		return leftFactor.mul(rightFactor), leftSum.add(rightSum)
	}
	if children[0] == heavyChild {
		return unitDual, zeroDual
	}
	rootedCount, descendantCount := c.countBranch(children[0])
	return rootedCount.add(cutEdge), descendantCount.add(rootedCount.mul(cutEdge))
}

var unitDual, zeroDual = newDual(1, 0), newDual(0, 0)

// CountBySize returns at index k the number of subtrees of k vertices, in
// O(n²) time. Counts saturate at math.MaxUint64.
func CountBySize(t *graph.Tree) []uint64 {
	total := make([]uint64, len(t.Order)+1)
	rootedCounts := make([][]uint64, len(t.Order)) // by root and size
	for v := range rootedCounts {
		rootedCounts[v] = []uint64{0, 1}
	}
	for _, v := range slices.Backward(t.Order) {
		counts := rootedCounts[v]
		rootedCounts[v] = nil
		for size, count := range counts {
			total[size] = saturatingAdd(count, total[size])
		}
		parent := t.Parent[v]
		if parent == graph.None {
			continue
		}
		counts[0] = 1 // the branch may be absent
		product := make([]uint64, len(rootedCounts[parent])+len(counts)-1)
		for i, a := range rootedCounts[parent] {
			for j, b := range counts {
				product[i+j] = saturatingMulAdd(a, b, product[i+j])
			}
		}
		rootedCounts[parent] = product
	}
	return total
}
