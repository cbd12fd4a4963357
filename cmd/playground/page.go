package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"image/color"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"tggsolve/cmd/internal/heatmap"
	"tggsolve/cmd/playground/internal/backend"
	"tggsolve/state/graphio"
)

//go:embed web
var webFiles embed.FS

//go:embed web/start.js
var entryScript string

const wasmPackage = "tggsolve/cmd/playground/wasm"

// pageData is the JSON that web/modules/data.js reads.
type pageData struct {
	Worker       string            `json:"worker"`   // the source of the Web Worker
	Examples     map[string]string `json:"examples"` // by path in the directory examples
	RuleNames    []string          `json:"ruleNames"`
	Formats      []string          `json:"formats"`
	Palette      []shade           `json:"palette"` // for evenly spaced positions of a [heatmap.Scale]
	MaxFileBytes int               `json:"maxFileBytes"`
}

// A shade is the colour of a vertex, and that of the text on it.
type shade struct {
	Color     string `json:"color"`
	TextColor string `json:"textColor"`
}

func buildPalette() []shade {
	const stepsPerSide = 50
	var palette []shade
	for step := -stepsPerSide; step <= stepsPerSide; step++ {
		background := heatmap.ColorAt(float64(step) / stepsPerSide)
		palette = append(palette, shade{formatColor(background), formatColor(heatmap.ChooseTextColor(background))})
	}
	return palette
}

func formatColor(c color.Color) string {
	red, green, blue, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", red>>8, green>>8, blue>>8)
}

func buildPage(ctx context.Context, w io.Writer) error {
	program, err := compileProgram(ctx)
	if err != nil {
		return err
	}
	data, err := collectData(ctx)
	if err != nil {
		return err
	}
	importMap, err := buildImportMap()
	if err != nil {
		return err
	}
	page, err := template.ParseFS(webFiles, "web/index.html", "web/style.css")
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]string{
		"Program": program, "Data": data, "ImportMap": importMap, "EntryScript": entryScript,
		"ScriptHashes": formatHashSource(importMap) + " " + formatHashSource(entryScript),
	})
}

func runGo(ctx context.Context, arguments ...string) (output string, err error) {
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "go", arguments...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", arguments[0], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(stdout)), nil
}

// compileProgram returns the WebAssembly module, compressed by gzip, in Base64.
func compileProgram(ctx context.Context) (string, error) {
	directory, err := os.MkdirTemp("", "playground")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(directory) //nolint:errcheck // a leftover temporary file does not affect the page
	modulePath := filepath.Join(directory, "main.wasm")
	_, err = runGo(ctx, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", modulePath, wasmPackage)
	if err != nil {
		return "", err
	}
	module, err := os.ReadFile(modulePath)
	if err != nil {
		return "", err
	}
	var compressed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression) // the level is valid
	_, err = writer.Write(module)
	err = errors.Join(err, writer.Close())
	return base64.StdEncoding.EncodeToString(compressed.Bytes()), err
}

func collectData(ctx context.Context) (string, error) {
	data := pageData{RuleNames: graphio.ListRuleNames(), Palette: buildPalette(), MaxFileBytes: backend.MaxFileBytes}
	for _, format := range graphio.ListFormats() {
		data.Formats = append(data.Formats, format.String())
	}
	var workerErr, examplesErr error
	data.Worker, workerErr = readWorkerSource(ctx)
	data.Examples, examplesErr = readExamples(ctx)
	if err := errors.Join(workerErr, examplesErr); err != nil {
		return "", err
	}
	return encodeForScriptElement(data)
}

// readWorkerSource prepends the runtime support of the toolchain that compiles the program.
func readWorkerSource(ctx context.Context) (string, error) {
	goRoot, err := runGo(ctx, "env", "GOROOT")
	if err != nil {
		return "", err
	}
	support, supportErr := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	worker, workerErr := webFiles.ReadFile("web/worker.js")
	return string(support) + string(worker), errors.Join(supportErr, workerErr)
}

func readExamples(ctx context.Context) (map[string]string, error) {
	moduleDirectory, err := runGo(ctx, "list", "-f", "{{.Module.Dir}}", wasmPackage)
	if err != nil {
		return nil, err
	}
	return readFiles(os.DirFS(filepath.Join(moduleDirectory, "examples")), "*.txt", "*.toml", "scripts/*.star")
}

// buildImportMap maps "#NAME" to a data URL of each module, so that the modules need no bundler.
func buildImportMap() (string, error) {
	modules, err := readFiles(webFiles, "web/modules/*.js")
	if err != nil {
		return "", err
	}
	imports := map[string]string{}
	for name, source := range modules {
		encoded := base64.StdEncoding.EncodeToString([]byte(source))
		imports["#"+path.Base(name)] = "data:text/javascript;base64," + encoded
	}
	return encodeForScriptElement(map[string]any{"imports": imports})
}

func readFiles(directory fs.FS, patterns ...string) (map[string]string, error) {
	contents := map[string]string{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(directory, pattern) // the patterns are valid
		for _, name := range names {
			content, err := fs.ReadFile(directory, name)
			if err != nil {
				return nil, err
			}
			contents[name] = string(content)
		}
	}
	return contents, nil
}

func encodeForScriptElement(value any) (string, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.EscapeForHTML(true))
	return string(encoded), err
}

// formatHashSource returns the term of a Content Security Policy that allows this inline script.
func formatHashSource(script string) string {
	hash := sha256.Sum256([]byte(script))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}
