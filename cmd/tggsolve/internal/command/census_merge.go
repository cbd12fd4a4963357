package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/proofs"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

func (r *censusCommand) newMergeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the shards of a census",
		Long: `Join the shards of a census, or show a whole one that was saved as JSON. A
missing, repeated, truncated or mismatched shard is rejected.`,
		Example: "  tggsolve census merge shard-*.json",
		Args:    validateArgs("one or more shard files", cobra.MinimumNArgs(1)),
		RunE:    func(command *cobra.Command, paths []string) error { return r.runMerge(command.Context(), paths) },
	}
	return r.declare(command, commandSpec{
		flags: []*pflag.FlagSet{r.newCoordsFlags(), r.newReportFlags()},
	})
}

func (r *censusCommand) runMerge(ctx context.Context, paths []string) error {
	if err := r.checkResultFlags(); err != nil {
		return err
	}
	shardsByVariant, err := r.readShards(paths)
	if err != nil {
		return err
	}
	censuses := make([]*proofs.Census, len(shardsByVariant))
	for i, shards := range shardsByVariant {
		censuses[i], err = proofs.MergeCensuses(shards...)
		if mergeErr, ok := errors.AsType[*proofs.MergeError](err); ok {
			return &graph.SyntaxError{File: formatInputName(paths[mergeErr.Index]), Err: err}
		}
		if err != nil {
			return err
		}
	}
	if censuses[0].Stream != nil || censuses[0].Lattice == graphio.Square {
		if err := r.rejectFlags("on a census that is not of the triangular grid", "coords"); err != nil {
			return err
		}
	}
	if err := r.adoptScriptCoords(censuses); err != nil {
		return err
	}
	if err := r.checkCoordsAreUsed(result.ListCensusVariants(censuses)); err != nil {
		return err
	}
	return r.writeResults(ctx, censuses)
}

// adoptScriptCoords selects the coordinates that a script saw, because its witnesses hold only in those.
func (r *censusCommand) adoptScriptCoords(censuses []*proofs.Census) error {
	index := slices.IndexFunc(result.ListCensusVariants(censuses), job.Variant.IsScript)
	if index < 0 {
		return nil
	}
	coords := censuses[index].Coords
	if r.isFlagSet("coords") && r.readOptions.Coords != coords {
		err := fmt.Errorf("the script of this census saw %v coordinates, so its witnesses hold only in those", coords)
		return addHint(err, "Omit --coords here, or give it to the census itself.")
	}
	r.readOptions.Coords = coords
	return nil
}

// readShards returns, for each rule set and rate law, its shard from every file.
func (r *censusCommand) readShards(paths []string) ([][]*proofs.Census, error) {
	var shardsByVariant [][]*proofs.Census
	for _, path := range paths {
		shards, err := r.readFile(path, proofs.MaxCensusFileBytes, proofs.ReadCensuses)
		if err != nil {
			return nil, err
		}
		if shardsByVariant == nil {
			shardsByVariant = make([][]*proofs.Census, len(shards))
		}
		if len(shards) != len(shardsByVariant) {
			err := fmt.Errorf("it belongs to another census than the first shard: "+
				"its count of rule sets and rate laws is %d, not %d", len(shards), len(shardsByVariant))
			return nil, &graph.SyntaxError{File: formatInputName(path), Err: err}
		}
		for i, shard := range shards {
			shardsByVariant[i] = append(shardsByVariant[i], shard)
		}
	}
	return shardsByVariant, nil
}
