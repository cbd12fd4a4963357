// Package result turns what the libraries compute into reports and figures. It reads no flag and
// no file, and solves nothing. Each subcommand has the files that start with its name.
package result
