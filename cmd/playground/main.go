// Command playground writes the browser page as one self-contained HTML file. It
// compiles this module to WebAssembly, so it must run inside the module's directory.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"

	"tggsolve/cmd/internal/safefile"
)

func main() {
	outputPath := flag.String("o", "", "write the page to this `file` (required)")
	flag.Parse()
	if *outputPath == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/playground -o tggsolve.html")
		os.Exit(2)
	}
	if err := writePage(*outputPath); err != nil {
		fmt.Fprintln(os.Stderr, "playground:", err)
		os.Exit(1)
	}
}

func writePage(outputPath string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var guard safefile.Guard
	if err := guard.AddOutput(outputPath); err != nil {
		return err
	}
	return guard.Write(ctx, outputPath, func(w io.Writer) error { return buildPage(ctx, w) })
}
