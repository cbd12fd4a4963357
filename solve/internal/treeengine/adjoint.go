package treeengine

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/internal/poly"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/solution"
)

// momentCount is the number of moments ∫ t^k·f dt that are needed of a density f, from k = 0.
const momentCount = 3

// A momentSolver solves the edges that point away from the root without their polynomials.
//
// Such a polynomial describes most of the tree, so it is long. But it is only ever
// integrated against polynomials of the branch below it, so its [poly.Moments] on the
// support of that branch suffice, and they shrink as the branch does. This is the
// transpose of the upward pass, and costs about as much.
type momentSolver struct {
	*branchSolver
	rootedTree
	supports []poly.Support // by vertex: covers every product over its branch

	group         *errgroup.Group // integrates while the traversal continues
	mutex         sync.Mutex
	probabilities []numeral.FractionSum // by vertex of the graph
	timeMoments   []numeral.FractionSum // by k
}

func solveByMoments(
	ctx context.Context, rates edgeRates, timeUnit *big.Rat, options ctmc.Options, moments MomentOptions,
) (*solution.Absorption, error) {
	vertexCount := rates.election.Graph.Len()
	tree, err := rates.rootAtPeripheralVertex()
	if err != nil {
		return nil, err
	}
	branches, err := solveUpward(ctx, tree, ctmc.Options{MemoryLimit: options.MemoryLimit})
	if err != nil {
		return nil, err
	}
	s := &momentSolver{
		branchSolver:  branches,
		rootedTree:    tree,
		probabilities: make([]numeral.FractionSum, vertexCount),
		timeMoments:   make([]numeral.FractionSum, 1+moments.findHighestOrder()),
	}
	s.computeSupports()
	s.group = new(errgroup.Group)
	s.group.SetLimit(parallel.ResolveWorkerCount(options.Workers))
	err = s.traverseDownward(ctx, options)
	_ = s.group.Wait() // its tasks cannot fail
	if err := cmp.Or(err, s.calculator.Err()); err != nil {
		return nil, err
	}
	result := &solution.Absorption{NoLeader: s.timeMoments[0].ToRat(-1)}
	result.NoLeader.Add(result.NoLeader, big.NewRat(1, 1))
	if !moments.IsSkipped {
		mean := s.timeMoments[1].ToRat(1)
		variance := solution.ComputeVariance(mean, s.timeMoments[2].ToRat(1))
		result.Mean, result.Variance = solution.ScaleMoments(mean, variance, timeUnit)
	}
	for v := range s.probabilities {
		result.Probabilities = append(result.Probabilities, s.probabilities[v].ToRat(1))
	}
	return result, nil
}

func (s *momentSolver) computeSupports() {
	s.supports = make([]poly.Support, len(s.up))
	for _, v := range slices.Backward(s.Order[1:]) {
		s.supports[v] = s.addSupports(poly.One, s.Children(v)).Union(poly.FindSupport(s.findRemovalCDF(s.up[v])))
	}
}

// addSupports returns the Minkowski sum of the supports of p and of the vertices.
func (s *momentSolver) addSupports(p poly.Poly, vertices []int32) poly.Support {
	sum := poly.FindSupport(p)
	for _, v := range vertices {
		sum = sum.Add(s.supports[v])
	}
	return sum
}

// A pendingGroup is some children of one vertex, with the moments of the product of F
// over that vertex's other neighbours.
type pendingGroup struct {
	children []int32
	moments  poly.Moments
}

// traverseDownward halves each group until it has one child, so a vertex of degree d costs O(d log d) products.
func (s *momentSolver) traverseDownward(ctx context.Context, options ctmc.Options) error {
	highestPower := poly.NewMonomial(len(s.timeMoments)-1, 0)
	workerCount := parallel.ResolveWorkerCount(options.Workers)
	children := s.Children(0)
	stack := []pendingGroup{{children: children, moments: poly.NewUnitMoments(s.addSupports(highestPower, children))}}
	for edgeCount := 0; len(stack) > 0; {
		if err := s.calculator.Err(); err != nil {
			return err
		}
		pending := stack[len(stack)-1]
		stack = slices.Delete(stack, len(stack)-1, len(stack))
		switch middle := len(pending.children) / 2; len(pending.children) {
		case 0:
		case 1:
			v := pending.children[0]
			operations := estimateEdgeCost(pending.moments.Size(), s.findRemovalCDF(s.up[v]).Size())
			if !s.calculator.Reserve(operations, poly.Size{}) {
				return s.calculator.Err()
			}
			moments := pending.moments.ApplyDelay(int(s.leafRate(int(s.Parent[v]), int(v))))
			s.integrateEdge(v, moments)
			stack = append(stack, pendingGroup{children: s.Children(v), moments: moments})
			edgeCount++
			work.ReportProgress(options.Progress, int64(edgeCount), int64(len(s.up)))
		default:
			halves := [2][]int32{pending.children[:middle], pending.children[middle:]}
			if s.Size[halves[0][0]] < s.Size[halves[1][0]] { // the smaller goes first, which keeps the stack small
				slices.Reverse(halves[:])
			}
			for i, half := range halves {
				support := s.addSupports(highestPower, half)
				moments, err := pending.moments.Mul(ctx, s.multiplyBranches(halves[1-i]), support, workerCount)
				if err != nil {
					return err
				}
				stack = append(stack, pendingGroup{children: half, moments: moments})
			}
		}
	}
	return nil
}

func (s *momentSolver) multiplyBranches(vertices []int32) poly.Poly {
	product := oneIndex
	for _, v := range vertices {
		product = s.multiply(product, s.branches[s.up[v]].removalCDF)
	}
	return s.polys.Values[product]
}

// integrateEdge adds the elections whose last edge joins v to its parent. downMoments are
// those of F for the edge towards v. With W = G − F = F'/r in each direction,
//
//	∫ t^k·W_up·W_down dt = −(1/r_down)·∫ F_down·(t^k·W_up)' dt.
func (s *momentSolver) integrateEdge(v int32, downMoments poly.Moments) {
	parent := s.Parent[v]
	upRate, downRate := int64(s.leafRate(int(v), int(parent))), int64(s.leafRate(int(parent), int(v)))
	leafProbability := s.computeLeafProbability(s.up[v])
	for k := range s.timeMoments {
		s.group.Go(func() error {
			integral := downMoments.Integrate(leafProbability.Mul(poly.NewMonomial(k, 0)).Differentiate())
			denominator := new(big.Int).Mul(integral.Denom(), big.NewInt(downRate))
			addIntegral := func(sum *numeral.FractionSum, rate int64) {
				sum.Add(new(big.Int).Mul(integral.Num(), big.NewInt(-rate)), denominator)
			}
			s.mutex.Lock()
			defer s.mutex.Unlock()
			addIntegral(&s.timeMoments[k], upRate+downRate)
			if k == 0 {
				addIntegral(&s.probabilities[s.swapRoot(int(parent))], upRate)
				addIntegral(&s.probabilities[s.swapRoot(int(v))], downRate)
			}
			return nil
		})
	}
}
