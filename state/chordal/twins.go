package chordal

import (
	"slices"

	"tggsolve/internal/twinrule"
)

// This file states what each rule does to one twin. The rules on whole states find
// the twins and their removed components by search, and the tree engine by recursion.

// Under "chordal", a label is 1 + the rate of the vertex, which is 0 while it is inactive.
const inactiveLabel, unitRateLabel = 1, 2

func decodeRateLabel(label uint32) uint32 { return label - inactiveLabel }

// resetRate is step 1 of "chordal".
func resetRate(label uint32) uint32 { return min(label, unitRateLabel) }

// activateTwin is step 2 of "chordal", for M(C) = removedCount. At the start, it applies to every twin.
func activateTwin(removedCount uint32) (label uint32) { return unitRateLabel + removedCount }

// uniformTwins is the [twinrule.Rule] of "chordal".
type uniformTwins struct{ *searchOrder }

// Order returns the vertices in the order of the search.
func (o *searchOrder) Order() []int32 { return o.vertices }

func (uniformTwins) IsCandidate(twinClass twinrule.TwinClass, i int) bool {
	return twinClass.IsNeighbor[i] && twinClass.Labels[i] <= inactiveLabel
}

func (uniformTwins) Relabel(twinClass twinrule.TwinClass, chosen int) {
	for i, label := range twinClass.Labels {
		if i == chosen {
			twinClass.Labels[i] = activateTwin(twinClass.RemovedCount)
		} else {
			twinClass.Labels[i] = resetRate(max(label, inactiveLabel))
		}
	}
}

func (uniformTwins) ComputeWeight(labels []uint32, i int, _ bool) uint32 {
	return decodeRateLabel(labels[i])
}

// fixWeight is step 2 of "simplicial": the weight 1 + c(v) becomes a(v) = 1 + m − c(v), for m = removedCount.
func fixWeight(weight, removedCount uint32) uint32 { return removedCount + 2 - weight }

// computeSimplicialRate returns the rate of a simplicial vertex. If the survivors form a clique,
// cliqueWeight is the sum of their weights, and otherwise it is 0.
func computeSimplicialRate(weight uint32, cliqueWeight int64) int64 {
	if cliqueWeight == 0 {
		return int64(weight)
	}
	return cliqueWeight - int64(weight)
}

// simplicialTwins is the [twinrule.Rule] of "simplicial".
type simplicialTwins struct{ *searchOrder }

func (simplicialTwins) IsCandidate(twinrule.TwinClass, int) bool { return false }

func (simplicialTwins) Relabel(twinClass twinrule.TwinClass, _ int) {
	if twinClass.IsFinal && !slices.Contains(twinClass.IsNeighbor, false) { // the survivors already formed a clique
		return
	}
	for i, removedCount := range twinClass.RemovedCounts {
		twinClass.Labels[i] = 1 + removedCount
		if twinClass.IsFinal {
			twinClass.Labels[i] = fixWeight(twinClass.Labels[i], twinClass.RemovedCount)
		}
	}
}

func (simplicialTwins) ComputeWeight(labels []uint32, i int, isFinal bool) uint32 {
	var cliqueWeight int64
	if isFinal {
		for _, label := range labels {
			cliqueWeight += int64(label)
		}
	}
	return uint32(computeSimplicialRate(labels[i], cliqueWeight))
}
