// Package exportcmd implements "tggsolve export".
package exportcmd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tggsolve/cmd/tggsolve/internal/cli"
	"tggsolve/cmd/tggsolve/internal/job"
	"tggsolve/ctmc/export"
	"tggsolve/internal/enum"
)

// A format is a kind of file that another tool reads.
type format uint8

const (
	noFormat format = iota
	prismFormat
	propertiesFormat
	matrixMarketFormat
	dotFormat
)

func (f format) String() string { return enum.Format(f, "", "prism", "props", "mtx", "dot") }

var formatsByExtension = map[string]format{
	".prism": prismFormat, ".sm": prismFormat, ".props": propertiesFormat, ".csl": propertiesFormat,
	".mtx": matrixMarketFormat, ".dot": dotFormat, ".gv": dotFormat,
}

// A runner holds the flags of the command.
type runner struct {
	*cli.App
	format         format
	isLiteral      bool
	propertiesPath string
}

// NewCommand returns the command "export".
func NewCommand(app *cli.App) *cobra.Command {
	r := &runner{App: app}
	command := &cobra.Command{
		Use:   "export GRAPH",
		Short: "Write the chain for Storm, PRISM, SciPy or Graphviz",
		Long: `Write the Markov chain for another tool, with a label for each elected vertex.

  prism  a model for Storm or PRISM; with -o, a new .props file is written beside it
  props  the properties alone
  mtx    the generator, in Matrix Market format
  dot    the state diagram, for Graphviz

` + cli.GraphHelp,
		Example: `  tggsolve export examples/five.txt --rules printed -o five.prism
  tggsolve export triangle:4 -o five.prism --props five.props
  tggsolve export triangle:5 --to mtx`,
		Args: cli.OneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.resolveFormat(command); err != nil {
				return err
			}
			return app.RunOnGraph(r.exportJob)(command, args)
		},
	}
	cli.AddEnumFlag(command, &r.format, "to", "the format",
		prismFormat, propertiesFormat, matrixMarketFormat, dotFormat)
	command.Flags().BoolVar(&r.isLiteral, "literal", false,
		"evaluate the rules and store the weights in a prism model, relying on no lemma")
	command.Flags().StringVar(&r.propertiesPath, "props", "",
		"write the properties of a prism model to this `file`, even if it exists")
	extensions := slices.Sorted(maps.Keys(formatsByExtension))
	return app.Declare(command, cli.Spec{Flags: cli.GraphFlags, Extensions: extensions, FormatFlagName: "to"})
}

func (r *runner) resolveFormat(command *cobra.Command) error {
	r.format = cmp.Or(r.format, formatsByExtension[cli.GetExtension(r.OutputPath)])
	switch {
	case r.format == noFormat:
		return cli.NewUsageError(command, errors.New("export takes its format from --to: prism, props, mtx or dot"))
	case r.format != prismFormat:
		return r.RejectFlags(fmt.Sprintf("on the format %v", r.format), "literal", "props")
	case r.propertiesPath != "":
		return r.Files.AddOutput(r.propertiesPath)
	}
	return nil
}

func (r *runner) newChain(j job.Job) export.Chain {
	chain := export.Chain{
		Model: j.Model, Options: r.GetChainOptions(), Literal: r.isLiteral,
		Name: j.FormatName(), Order: j.Order(), Names: j.Names,
	}
	if j.HasPoints() {
		chain.Points = make([][2]int, j.Graph.Len())
		for v := range chain.Points {
			point := j.Point(v)
			chain.Points[v] = [2]int{point.X, point.Y}
		}
	}
	if r.OutputPath == "" && term.IsTerminal(int(os.Stdout.Fd())) {
		chain.Options.Progress = nil // the bar would be mixed with the output
	}
	return chain
}

func (r *runner) exportJob(ctx context.Context, j job.Job) error {
	// An error in the model must not be reported as one of the output file.
	if _, err := j.Model.Compile(); err != nil {
		return j.LocateError(err)
	}
	chain := r.newChain(j)
	write := chain.WriteDOT
	switch r.format {
	case prismFormat:
		return cli.AddLimitHint(r.exportModel(ctx, chain))
	case propertiesFormat:
		return r.WriteOutput(ctx, chain.WriteProperties)
	case matrixMarketFormat:
		write = chain.WriteMatrixMarket
	}
	err := r.WriteOutput(ctx, func(w io.Writer) error { return write(ctx, w) })
	return cli.AddLimitHint(err, "--to prism needs no list of states, except under simplicial.")
}

// exportModel writes the PRISM model, and then its properties if they have a file.
func (r *runner) exportModel(ctx context.Context, chain export.Chain) error {
	var properties bytes.Buffer
	if err := chain.WriteProperties(&properties); err != nil {
		return err
	}
	propertiesPath := r.propertiesPath
	if propertiesPath == "" {
		var err error
		propertiesPath, err = r.chooseDefaultPropertiesPath(properties.Bytes())
		if err != nil {
			return err
		}
	}
	err := r.WriteOutput(ctx, func(w io.Writer) error { return chain.WritePRISM(ctx, w) })
	if err != nil || propertiesPath == "" {
		return err
	}
	return r.Files.Write(ctx, propertiesPath, cli.AdaptWriterTo(&properties))
}

// chooseDefaultPropertiesPath returns the path beside the model, or "" if no properties are to be
// written. The user did not name that file, so one that exists is kept.
func (r *runner) chooseDefaultPropertiesPath(properties []byte) (string, error) {
	info, err := os.Stat(r.OutputPath)
	isStream := r.OutputPath == "" || strings.HasPrefix(r.OutputPath, "/dev/") || err == nil && !info.Mode().IsRegular()
	if isStream {
		return "", nil
	}
	path := strings.TrimSuffix(r.OutputPath, filepath.Ext(r.OutputPath)) + ".props"
	if path == r.OutputPath {
		return "", errors.New("the model cannot be named .props, which is the name of its properties; add --props FILE")
	}
	info, err = os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, r.Files.AddOutput(path)
	}
	if err == nil && info.Mode().IsRegular() && info.Size() == int64(len(properties)) {
		existing, err := os.ReadFile(path)
		if err == nil && bytes.Equal(existing, properties) {
			return "", nil
		}
	}
	err = fmt.Errorf("%s exists, and does not hold the properties of this model", path)
	return "", cli.AddHint(err, "--props FILE names the file for the properties, which is then replaced.")
}
