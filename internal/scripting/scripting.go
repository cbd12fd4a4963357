// Package scripting gives this module's packages the operations on a rule script that its users do not need.
// Package state/script sets the function variables when it is initialised, which keeps them out of its API.
package scripting

import (
	"tggsolve/state"
	"tggsolve/state/graph"
)

// BindVertices returns a copy of a script for one graph. In it, the script's vertex i is order[i], and g.point
// gives findPoint. If either is nil, the graph's own indexes or points apply. Any other rule set is returned as it is.
var BindVertices = func(rules graph.RuleSet, _ []int, _ func(v int) state.Point) graph.RuleSet { return rules }

// TrackReads returns a copy of a script that records in log what list_moves reads. The copy must
// be compiled only for the graph of log. Any other rule set is returned as it is, and records nothing.
var TrackReads = func(rules graph.RuleSet, _ *ReadLog) graph.RuleSet { return rules }
