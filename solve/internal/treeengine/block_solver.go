package treeengine

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/internal/intern"
	"tggsolve/internal/poly"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// A blockSolver solves a [twinrule.Rule]. The probability of a state is a product over blocks.
//
// The block (K, C) is a twin class C whose closed neighbourhood is the clique K. The components
// of G − K that are adjacent to C are removed, and K − C is assumed to survive. The last vertex u
// that was removed from the block completed a component with some boundary S.
//
//   - If S = K, the earlier state was the block (K + u, C + u).
//   - Otherwise it was the product of the block (S + u, {u}), the block (K, C − S) unless that
//     class is empty, and the distribution function F of each other component that is adjacent
//     to C but not to C − S. Summed over u and over the components with that boundary, the flux
//     is the derivative of the product of their F.
//
// The rule relabels C, and each labelling obeys P' = −λ·P + inflow. The block ({v}, {v}) is the
// election of v. Leaf removal is the case in which every other K is an edge.
//
// Interchangeable vertices are counted instead of listed: see [orbitGraph]. They become simplicial together, so
// only an orbit of C can be incomplete. Its removed vertices join every adjacent component into a full one.
//
// After a history, a component that is already removed has F = 1. A block whose components
// are all like that is part of the initial state, and takes its labels from there.
type blockSolver struct {
	*cliqueIndex
	*equationSolver
	election *compiled.Election
	// finalOrder is the momentOrder of the blocks with C = K. They are factors of no
	// product, so the moments of an election depend only on their moments.
	finalOrder int
}

// findBlockFormulas is [FindFormulas] for a [twinrule.Rule].
func findBlockFormulas(
	ctx context.Context, election *compiled.Election, request solution.Request, finalOrder int,
) (*solution.Formulas, error) {
	g, err := newOrbitGraph(election)
	if err != nil {
		return nil, err
	}
	s := &blockSolver{
		cliqueIndex:    newCliqueIndex(g),
		equationSolver: newEquationSolver(newFormulaPool(ctx, request.MemoryLimit)),
		election:       election, finalOrder: finalOrder,
	}
	s.solveSeparatedComponents()
	result := new(solution.Formulas)
	elected := make([]polyIndex, g.Len())
	for orbit := range elected {
		elected[orbit] = s.solveElection(int32(orbit))
		if err := s.calculator.Err(); err != nil {
			return nil, err
		}
		work.ReportProgress(request.Progress, int64(orbit+1), int64(len(elected)))
	}
	distinct := intern.NewComparablePool[polyIndex]()
	for _, orbit := range g.orbits {
		result.Elected.Indexes = append(result.Elected.Indexes, distinct.Intern(elected[orbit]))
	}
	result.Elected.Distinct = solution.Gather(s.polys.Values, distinct.Values)
	result.Finished = result.Elected.Sum(s.calculator)
	if len(request.Times) > 0 { // only a snapshot has the survivors
		result.MeanSurvivors = s.computeMeanSurvivors()
	}
	return result, s.calculator.Err()
}

// solveElection returns the probability that one given vertex of the orbit has been elected.
func (s *blockSolver) solveElection(orbit int32) polyIndex {
	if s.graph.isRemoved(orbit) {
		return s.intern(poly.Poly{})
	}
	k := s.findClique([]int32{orbit})
	states := s.solveBlock(block{clique: k, twins: 1, counts: [maxCliqueSize]uint32{1}})
	if len(states) == 0 {
		return s.intern(poly.Poly{})
	}
	if size := s.graph.sizes[orbit]; size > 1 {
		return s.intern(s.polys.Values[states[0].probability].ScaleRat(big.NewRat(1, int64(size))))
	}
	return states[0].probability
}

func (s *blockSolver) hasRemovedVertex(k *clique) bool {
	return slices.ContainsFunc(k.vertices, s.graph.isRemoved)
}

// solveSeparatedComponents solves the components of each separator, smallest first. A
// component depends only on smaller ones, so no recursion is deeper than a few cliques.
func (s *blockSolver) solveSeparatedComponents() {
	type task struct {
		boundary  *clique
		component *fullComponent
	}
	var tasks []task
	for _, k := range s.cliques {
		for i := range k.fullComponents {
			if len(k.fullComponents) > 1 && !s.hasRemovedVertex(k) {
				tasks = append(tasks, task{boundary: k, component: &k.fullComponents[i]})
			}
		}
	}
	slices.SortFunc(tasks, func(a, b task) int { return cmp.Compare(a.component.size, b.component.size) })
	for _, t := range tasks {
		s.solveComponent(t.boundary, t.component)
	}
}

// solveComponent returns F, the probability that a full component of k is removed while k survives.
func (s *blockSolver) solveComponent(k *clique, component *fullComponent) polyIndex {
	if component.removalCDF != oneIndex || len(component.lastVertices) == 0 {
		return component.removalCDF
	}
	var inflows []inflow
	for _, u := range component.lastVertices {
		extended, _ := s.addTwin(s.newCompleteBlock(k, 0), u)
		for _, state := range s.solveBlock(extended) {
			inflows = append(inflows, inflow{source: state.probability, rate: state.rates[0]})
		}
	}
	component.removalCDF = s.solveEquation(graph.Fraction{}, inflows, allMoments)
	return component.removalCDF
}

// multiplyComponents returns the product of F over the full components of k, except the one at
// index excluded, which may be their count. Prefix and suffix products keep that linear in the degree.
func (s *blockSolver) multiplyComponents(k *clique, excluded int) polyIndex {
	last := len(k.fullComponents) - 1
	if k.prefixes == nil {
		k.prefixes, k.suffixes = []polyIndex{oneIndex}, []polyIndex{oneIndex}
	}
	for i := len(k.prefixes) - 1; i < excluded; i++ {
		k.prefixes = append(k.prefixes, s.multiply(k.prefixes[i], s.solveComponent(k, &k.fullComponents[i])))
	}
	suffixLength := max(0, last-excluded)
	for i := len(k.suffixes) - 1; i < suffixLength; i++ {
		k.suffixes = append(k.suffixes, s.multiply(k.suffixes[i], s.solveComponent(k, &k.fullComponents[last-i])))
	}
	return s.multiply(k.prefixes[excluded], k.suffixes[suffixLength])
}

func (s *blockSolver) multiplyGroup(g componentGroup) polyIndex {
	return s.multiplyComponents(g.boundary, g.excluded)
}

// solveBlock returns the labellings of a block. After a failure it returns none.
func (s *blockSolver) solveBlock(target block) []labelling {
	k, key := target.clique, s.encodeBlock(&target)
	if states, isSolved := k.blocks[key]; isSolved || s.calculator.Err() != nil {
		return states
	}
	b := s.newBlockBuilder(target)
	isInitial := !s.addTransitions(b)
	if isInitial {
		s.addInitialState(b)
	}
	operationsPerInflow := inflowOperations + labelOperations*float64(len(b.earlierLabels))
	if !s.calculator.Reserve(blockOperations+operationsPerInflow*float64(b.inflowCount), poly.Size{}) {
		return nil
	}
	momentOrder := allMoments
	if b.twinClass.IsFinal {
		momentOrder = s.finalOrder
	}
	for i := range b.states {
		state := &b.states[i]
		s.computeRates(state, b.twinClass.IsFinal)
		if isInitial {
			state.probability = s.intern(poly.DecayRat(state.exitRate.Rat()))
		} else {
			state.probability = s.solveEquation(state.exitRate, b.inflows[i], momentOrder)
		}
	}
	if k.blocks == nil {
		k.blocks = map[blockKey][]labelling{}
	}
	k.blocks[key] = b.states
	return b.states
}

func (s *blockSolver) addInitialState(b *blockBuilder) {
	for _, r := range b.orbits {
		fill(b.twinClass.Labels[r.start:r.end], s.graph.labels[b.clique.vertices[r.orbitIndex]])
	}
	b.findState(b.twinClass.Labels)
}

// addTransitions adds every transition into a block. It reports whether the block needs any removal.
func (s *blockSolver) addTransitions(b *blockBuilder) (needsRemoval bool) {
	incomplete := s.findIncompleteOrbits(&b.block)
	for index, orbit := range b.clique.vertices {
		if incomplete.has(index) {
			s.addTwinRemovals(b, orbit)
			needsRemoval = true
		}
	}
	for _, component := range b.clique.fullComponents {
		for _, orbit := range component.lastVertices {
			s.addTwinRemovals(b, orbit)
			needsRemoval = true
		}
	}
	for _, g := range b.clique.groups {
		if g.mask&b.twins != 0 && g.mask&incomplete == 0 && s.multiplyGroup(g) != oneIndex {
			s.addGroupTransitions(b, g)
			needsRemoval = true
		}
	}
	return needsRemoval
}

// addTwinRemovals adds the removals of a twin u of the given orbit from the block (K + u, C + u).
func (s *blockSolver) addTwinRemovals(b *blockBuilder, orbit int32) {
	earlier, index := s.addTwin(b.block, orbit)
	start := earlier.countTwinsBefore(index)
	end := start + int(earlier.counts[index])
	var buffer [maxCliqueSize]uint32
	for _, state := range s.solveBlock(earlier) {
		for twin := start; twin < end; {
			count := countRepeats(state.labels[twin:end])
			if rate := state.rates[twin]; rate.Sign() != 0 {
				otherLabels := slices.Delete(append(buffer[:0], state.labels...), twin, twin+1)
				b.setEarlierState(b.twins, b.twins, otherLabels)
				b.addTransition(state.probability, scaleRate(rate, count, 1))
			}
			twin += count
		}
	}
}

// addGroupTransitions adds the removals that complete the group g.
func (s *blockSolver) addGroupTransitions(b *blockBuilder, g componentGroup) {
	k, earlierTwins := b.clique, b.twins&^g.mask
	flux := s.differentiate(s.multiplyGroup(g))
	for _, other := range k.groups {
		if other.mask != g.mask && other.mask&b.twins != 0 && other.mask&earlierTwins == 0 {
			flux = s.multiply(flux, s.multiplyGroup(other))
		}
	}
	var earlierStates []labelling
	if earlierTwins == 0 {
		earlierStates = []labelling{{probability: s.multiplyComponents(k, len(k.fullComponents))}}
	} else {
		earlierStates = s.solveBlock(block{clique: k, twins: earlierTwins, counts: b.counts})
	}
	for _, state := range earlierStates {
		b.setEarlierState(earlierTwins, g.mask, state.labels)
		b.addTransition(s.multiply(flux, state.probability), graph.NewInteger(1))
	}
}

func (s *blockSolver) computeRates(state *labelling, isFinal bool) {
	state.rates = make([]graph.Fraction, len(state.labels))
	if isFinal && len(state.labels) == 1 {
		return
	}
	for i := range state.rates {
		if i > 0 && state.labels[i] == state.labels[i-1] {
			state.rates[i] = state.rates[i-1]
		} else if weight := s.election.Twins.ComputeWeight(state.labels, i, isFinal); weight != 0 {
			// Only the built-in laws apply to a rule that transfers no weights, and they cannot fail.
			state.rates[i], _ = s.election.Rate.ApplyTo(graph.NewInteger(int64(weight)), 0)
		}
		state.exitRate = state.exitRate.Add(state.rates[i])
	}
}
