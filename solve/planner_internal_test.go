package solve

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/ctmc"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

func TestRunPlansOrder(t *testing.T) {
	type mockPlan struct {
		operations, charge float64
		enumerates         bool
		err                error
	}
	tooManyStates, tooMuchMemory := &graph.LimitError{Resource: graph.States}, &graph.LimitError{Resource: graph.Memory}
	for name, c := range map[string]struct {
		plans    []mockPlan
		expected []int
	}{
		"the preferred plan is nearly as cheap": {[]mockPlan{{operations: 1.4e11}, {operations: 1e11}}, []int{0}},
		"the preferred plan costs more":         {[]mockPlan{{operations: 1.6e11}, {operations: 1e11}}, []int{1}},
		"both plans are short":                  {[]mockPlan{{operations: 1e8}, {operations: 1}}, []int{0}},
		"a state limit excludes enumeration": {
			[]mockPlan{{enumerates: true, err: tooManyStates}, {enumerates: true}, {}}, []int{0, 2},
		},
		"another limit does not": {
			[]mockPlan{{enumerates: true, err: tooMuchMemory}, {enumerates: true}, {}}, []int{0, 1},
		},
		"a plan without an estimate exceeds its work": {
			[]mockPlan{{operations: math.Inf(1), charge: 2e12}, {operations: math.Inf(1)}}, []int{0, 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var plans []plan[int]
			var actual []int
			for i, mock := range c.plans {
				run := func(ctx context.Context, _ float64) (int, error) {
					actual = append(actual, i)
					if mock.err != nil {
						return 0, mock.err
					}
					return i, work.Charge(ctx, mock.charge)
				}
				plans = append(plans, plan[int]{
					operations: mock.operations, maxWork: 1e12, enumerates: mock.enumerates, run: run,
				})
			}
			_, err := runPlans(t.Context(), ctmc.Options{}, plans)
			assert.NoError(t, err)
			assert.Equal(t, c.expected, actual)
		})
	}
}
