package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// A target is the file that an output path refers to.
type target struct {
	name       string      // as the user wrote it
	path       string      // absolute, with every symbolic link resolved
	info       fs.FileInfo // nil if the file does not exist
	stream     *os.File    // standard output or standard error, if the file is open as one of them
	isAppended bool        // a device, a pipe or an inherited descriptor, which cannot be replaced
}

// descriptorDirectory matches the directories whose entries are open file descriptors.
var descriptorDirectory = regexp.MustCompile(`^(/dev|/proc/\d+(/task/\d+)?)/fd$`)

func resolveTarget(name string) (target, error) {
	info, err := os.Stat(name) // also rejects a cycle of links, so the loop below terminates
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return target{}, err
	}
	if info != nil && info.IsDir() {
		return target{}, errors.New("it is a directory")
	}
	t := target{name: name, info: info, stream: findStandardStream(info)}
	for path := name; ; {
		// filepath.Dir and filepath.Join would cancel ".." against a symbolic link.
		directory, base := filepath.Split(path)
		resolved, err := filepath.EvalSymlinks(cmp.Or(directory, "."))
		if err != nil {
			return target{}, fmt.Errorf("there is no directory %s", filepath.Clean(directory))
		}
		path = filepath.Join(resolved, base)
		isDescriptor := descriptorDirectory.MatchString(resolved)
		link, err := os.Readlink(path)
		if err != nil || isDescriptor {
			t.isAppended = isDescriptor || info != nil && !t.isRegularFile()
			t.path, err = resolveAbsolutePath(path)
			return t, err
		}
		path = link
		if !filepath.IsAbs(link) {
			path = resolved + string(filepath.Separator) + link
		}
	}
}

// resolveAbsolutePath differs from [filepath.Abs] in resolving the links in the working directory.
func resolveAbsolutePath(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	directory, err := os.Getwd()
	if err != nil {
		return "", err
	}
	directory, err = filepath.EvalSymlinks(directory)
	return filepath.Join(directory, path), err
}

func findStandardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		streamInfo, err := stream.Stat()
		if err == nil && os.SameFile(info, streamInfo) {
			return stream
		}
	}
	return nil
}

func (t target) isRegularFile() bool { return t.info != nil && t.info.Mode().IsRegular() }

// checkWritable rejects a file that renaming would replace although its permissions protect it.
func (t target) checkWritable() error {
	const writeBits = 0o222
	if !t.isRegularFile() || t.stream != nil || t.isAppended {
		return nil
	}
	if t.info.Mode()&writeBits == 0 { // the superuser could still open it
		return errors.New("it is read-only")
	}
	file, err := os.OpenFile(t.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// isSameFile is false for devices and pipes, which can take several outputs without loss.
func (t target) isSameFile(other target) bool {
	if t.info == nil {
		return t.path == other.path
	}
	return t.isRegularFile() && os.SameFile(t.info, other.info)
}
