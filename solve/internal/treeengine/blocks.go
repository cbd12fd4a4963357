package treeengine

import (
	"cmp"
	"context"
	"math/bits"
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
type blockSolver struct {
	*cliqueIndex
	*equationSolver
	election *compiled.Election
	// finalOrder is the momentOrder of the blocks with C = K. They are factors of no
	// product, so the moments of an election depend only on their moments.
	finalOrder int
}

// A labelling is one state of a block.
type labelling struct {
	labels      []uint32         // by twin
	rates       []graph.Fraction // by twin; 0 for an inactive one
	exitRate    graph.Fraction
	probability polyIndex
}

// findBlockFormulas is [FindFormulas] for a [twinrule.Rule].
func findBlockFormulas(
	ctx context.Context, election *compiled.Election, request solution.Request, finalOrder int,
) (*solution.Formulas, error) {
	adjacency, err := graph.ConvertToAdjacency(election.Graph)
	if err != nil {
		return nil, err
	}
	s := &blockSolver{
		cliqueIndex:    newCliqueIndex(adjacency, election.Twins.Order()),
		equationSolver: newEquationSolver(newFormulaPool(ctx, request.MemoryLimit)),
		election:       election, finalOrder: finalOrder,
	}
	s.solveSeparatedComponents()
	result := new(solution.Formulas)
	elected := make([]polyIndex, adjacency.Len())
	for v := range elected {
		for _, leader := range s.solveBlock(s.findClique([]int32{int32(v)}), 1) {
			elected[v] = leader.probability
		}
		if err := s.calculator.Err(); err != nil {
			return nil, err
		}
		work.ReportProgress(request.Progress, int64(v+1), int64(len(elected)))
	}
	distinct := intern.NewComparablePool[polyIndex]()
	for _, index := range elected {
		result.Elected.Indexes = append(result.Elected.Indexes, distinct.Intern(index))
	}
	result.Elected.Distinct = solution.Gather(s.polys.Values, distinct.Values)
	result.Finished = result.Elected.Sum(s.calculator)
	if len(request.Times) > 0 { // only a snapshot has the survivors
		result.MeanSurvivors = s.computeMeanSurvivors()
	}
	return result, s.calculator.Err()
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
			if len(k.fullComponents) > 1 {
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
	if component.removalCDF != oneIndex {
		return component.removalCDF
	}
	var inflows []inflow
	for _, u := range component.lastVertices {
		extended, index := s.extendClique(k, u)
		for _, state := range s.solveBlock(extended, 1<<index) {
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

// solveBlock returns the labellings of the block (k, twins). After a failure it returns none.
func (s *blockSolver) solveBlock(k *clique, twins vertexMask) []labelling {
	if states, isSolved := k.blocks[twins]; isSolved || s.calculator.Err() != nil {
		return states
	}
	b := s.newBlockBuilder(k, twins)
	if b.class.RemovedCount == 0 {
		b.addTransition(oneIndex, graph.NewInteger(1))
	}
	s.addFullComponentTransitions(b)
	for _, g := range k.groups {
		if g.mask&twins != 0 {
			s.addGroupTransitions(b, g)
		}
	}
	if !s.calculator.Reserve(blockOperations+inflowOperations*float64(b.inflowCount), poly.Size{}) {
		return nil
	}
	momentOrder := allMoments
	if b.class.IsFinal {
		momentOrder = s.finalOrder
	}
	for i := range b.states {
		state := &b.states[i]
		s.computeRates(state, b.class.IsFinal)
		if b.class.RemovedCount == 0 { // the inflow is the initial probability
			state.probability = s.intern(poly.DecayRat(state.exitRate.Rat()).Mul(s.sumInflows(b.inflows[i])))
		} else {
			state.probability = s.solveEquation(state.exitRate, b.inflows[i], momentOrder)
		}
	}
	if k.blocks == nil {
		k.blocks = map[vertexMask][]labelling{}
	}
	k.blocks[twins] = b.states
	return b.states
}

// addFullComponentTransitions adds the removals of a twin u from each block (K + u, C + u).
func (s *blockSolver) addFullComponentTransitions(b *blockBuilder) {
	for _, component := range b.clique.fullComponents {
		for _, u := range component.lastVertices {
			extended, index := s.extendClique(b.clique, u)
			lowerTwins := b.twins & (1<<index - 1)
			twinIndex := bits.OnesCount32(uint32(lowerTwins))
			for _, state := range s.solveBlock(extended, lowerTwins|1<<index|(b.twins^lowerTwins)<<1) {
				if state.rates[twinIndex].Sign() == 0 {
					continue
				}
				b.setEarlierState(b.twins, b.twins, state.labels[:twinIndex], state.labels[twinIndex+1:])
				b.addTransition(state.probability, state.rates[twinIndex])
			}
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
		earlierStates = s.solveBlock(k, earlierTwins)
	}
	for _, state := range earlierStates {
		b.setEarlierState(earlierTwins, g.mask, state.labels, nil)
		b.addTransition(s.multiply(flux, state.probability), graph.NewInteger(1))
	}
}

func (s *blockSolver) computeRates(state *labelling, isFinal bool) {
	state.rates = make([]graph.Fraction, len(state.labels))
	if isFinal && len(state.labels) == 1 {
		return
	}
	for i := range state.rates {
		if weight := s.election.Twins.ComputeWeight(state.labels, i, isFinal); weight != 0 {
			// Only the built-in laws apply to a rule that transfers no weights, and they cannot fail.
			state.rates[i], _ = s.election.Rate.ApplyTo(graph.NewInteger(int64(weight)), 0)
			state.exitRate = state.exitRate.Add(state.rates[i])
		}
	}
}

// computeMeanSurvivors subtracts the expected number of removals from the vertex count. The class
// of the block (K, C) exists with the block's probability, times that of K − C not being simplicial.
func (s *blockSolver) computeMeanSurvivors() poly.Poly {
	var removalRates []inflow
	for _, k := range s.cliques { // the elections have visited every clique
		for twins := k.fullMask(); twins > 0; twins-- {
			coverProbability, isPossible := s.computeCoverProbability(k, k.fullMask()&^twins)
			if !isPossible {
				continue
			}
			for _, state := range s.solveBlock(k, twins) {
				source := s.multiply(state.probability, coverProbability)
				removalRates = append(removalRates, inflow{source: source, rate: state.exitRate})
			}
		}
	}
	removalCount := s.polys.Values[s.solveEquation(graph.Fraction{}, removalRates, allMoments)]
	return poly.One.Scale(int64(s.graph.Len())).Sub(removalCount)
}

// computeCoverProbability returns the probability that each vertex of mask is adjacent to a
// surviving component whose boundary is within mask. It is a sum by inclusion and exclusion,
// over the vertices whose components are all removed.
func (s *blockSolver) computeCoverProbability(k *clique, mask vertexMask) (probability polyIndex, isPossible bool) {
	var coveredMask vertexMask
	for _, g := range k.groups {
		if g.mask&^mask == 0 {
			coveredMask |= g.mask
		}
	}
	if coveredMask != mask {
		return 0, false
	}
	summands := []inflow{{source: oneIndex, rate: graph.NewInteger(1)}}
	for subset := mask; subset > 0; subset = (subset - 1) & mask {
		product := oneIndex
		for _, g := range k.groups {
			if g.mask&^mask == 0 && g.mask&subset != 0 {
				product = s.multiply(product, s.multiplyGroup(g))
			}
		}
		sign := 1 - 2*(bits.OnesCount32(uint32(subset))%2)
		summands = append(summands, inflow{source: product, rate: graph.NewInteger(int64(sign))})
	}
	return s.intern(s.sumInflows(summands)), true
}
