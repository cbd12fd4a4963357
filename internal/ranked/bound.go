package ranked

import (
	"cmp"
	"slices"

	"tggsolve/state/graph"
)

const (
	// maxOrderLength bounds the vertices whose removal a lower bound considers.
	maxOrderLength = 4096
	// maxRunEvaluations bounds the evaluations of the rule that find those vertices.
	maxRunEvaluations = 1 << 22
	// maxPatternWords bounds the size of the patterns that countSubsequences keeps.
	maxPatternWords = 1 << 16
	minPatternCount = 16
)

// computeLowerBound returns a lower bound on the number of states, quickly even if the rows
// are too many to count. It returns as soon as the bound exceeds threshold.
func (r *leafRule) computeLowerBound(threshold float64) float64 {
	if summarizeBranches(r.Tree)[0].subtreeCount <= threshold {
		return 1
	}
	survivors := graph.NewFullSet(len(r.Tree.Order))
	var active []int
	for v := 0; v < len(r.Tree.Order) && len(active) < maxOrderLength; v++ {
		if r.findRemoval(v, survivors).rate != 0 {
			active = append(active, v)
		}
	}
	if bound := r.countSubsequences(active, threshold); bound > threshold {
		return bound
	}
	return r.countSubsequences(r.listGreedyRun(survivors), threshold)
}

// listGreedyRun returns a run that follows each branch as far as it can, which keeps the patterns few.
func (r *leafRule) listGreedyRun(survivors graph.Set) (run []int) {
	vertexCount := len(r.Tree.Order)
	for pass, oldLength := 0, -1; len(run) > oldLength && pass*vertexCount < maxRunEvaluations; pass++ {
		oldLength = len(run)
		for start := range vertexCount {
			for v := start; survivors.Has(v) && len(run) < maxOrderLength; {
				if removal := r.findRemoval(v, survivors); removal.rate != 0 {
					survivors.Toggle(v)
					run = append(run, v)
					v = int(removal.receiver)
				} else {
					break
				}
			}
		}
	}
	return run
}

// A pattern stands for count subsequences, which agree on every vertex that a later rule reads.
type pattern struct {
	survivors graph.Set
	count     float64
}

// countSubsequences returns a lower bound on the number of subsequences of order that are runs.
// Each reaches a different state. To drop the rarest patterns only lowers the result.
func (r *leafRule) countSubsequences(order []int, threshold float64) (total float64) {
	lastReads := map[int]int{} // by vertex: a position in order
	for position, v := range order {
		for _, u := range r.appendDependencies([]int32{int32(v)}, v) {
			lastReads[int(u)] = position
		}
	}
	expired := make([][]int, len(order)) // by position
	for _, v := range order {
		expired[lastReads[v]] = append(expired[lastReads[v]], v)
	}
	patterns := []pattern{{survivors: graph.NewFullSet(len(r.Tree.Order)), count: 1}}
	maxPatternCount := max(minPatternCount, maxPatternWords/len(patterns[0].survivors))
	var key []byte
	indexes := map[string]int{}
	total = 1
	for position := 0; position < len(order) && total <= threshold; position++ {
		v := order[position]
		for _, p := range patterns {
			if r.findRemoval(v, p.survivors).rate != 0 {
				p.survivors = slices.Clone(p.survivors)
				p.survivors.Toggle(v)
				patterns = append(patterns, p)
				total += p.count
			}
		}
		clear(indexes)
		merged := patterns[:0]
		for _, p := range patterns {
			for _, u := range expired[position] {
				addMember(p.survivors, u)
			}
			key = encodeSet(key, p.survivors)
			if index, exists := indexes[string(key)]; exists {
				merged[index].count += p.count
			} else {
				indexes[string(key)] = len(merged)
				merged = append(merged, p)
			}
		}
		patterns = merged
		if len(patterns) > maxPatternCount {
			slices.SortStableFunc(patterns, func(a, b pattern) int { return cmp.Compare(b.count, a.count) })
			patterns = patterns[:maxPatternCount/2]
		}
	}
	return total
}
