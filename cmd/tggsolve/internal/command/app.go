package command

import (
	"github.com/spf13/cobra"

	"tggsolve/cmd/internal/safefile"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/monitor"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/solve"
	"tggsolve/state/graphio"
)

// An application holds the values of the shared flags, and the files of one invocation.
type application struct {
	ruleNames    []string // as given to --rules; empty if the graph decides
	rateNames    []string
	parameters   parametersFlag
	unknownName  string // as given to --solve-for
	readOptions  graphio.Options
	seed         uint64
	workers      int
	maxStates    countFlag
	engine       solve.Engine
	digits       int
	exactMoments bool

	allowsEstimate bool
	runCount       countFlag // 0 selects the default

	outputPath    string         // empty for standard output
	reportOptions report.Options // with the format resolved from the flags and the extension
	figureOptions figure.Options // likewise

	files    safefile.Guard
	progress progressBar

	command      *cobra.Command // the one that is running
	spec         commandSpec    // of command
	hasReadStdin bool
}

// chainOptions returns the options for enumerating a chain.
func (a *application) chainOptions() ctmc.Options {
	return ctmc.Options{
		Workers: a.workers, MaxStates: int64(a.maxStates), Progress: a.progress.start(), Monitor: monitor.WatchHeap,
	}
}

// solveOptions returns the options for [solve.Exact]. With --digits only decimals
// are output, which lets the solver use certified floating point.
func (a *application) solveOptions() solve.Options {
	return solve.Options{
		Options: a.chainOptions(), Engine: a.engine, ExactMoments: a.exactMoments,
		Digits: a.digits, DecimalDigits: a.digits,
	}
}

// precision returns the value of --digits.
func (a *application) precision() result.Precision { return result.Precision(a.digits) }
