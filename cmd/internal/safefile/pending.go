package safefile

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
)

// A pendingFile is a temporary file beside its target. Package renameio derives
// the temporary name from the target's, which fails near the limit of 255 bytes.
type pendingFile struct {
	*os.File
	target target
}

func createPendingFile(t target) (*pendingFile, error) {
	const defaultPermissions = 0o666 // less the umask, which os.CreateTemp would not apply
	permissions := os.FileMode(defaultPermissions)
	if t.info != nil {
		permissions = t.info.Mode().Perm()
	}
	path := filepath.Join(filepath.Dir(t.path), ".tggsolve-"+rand.Text())
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	return &pendingFile{File: file, target: t}, err
}

func (f *pendingFile) replaceTarget() error {
	if f.target.info != nil { // the umask may have removed some of its permissions
		if err := f.Chmod(f.target.info.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := cmp.Or(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), f.target.path)
}

// remove does nothing after replaceTarget has succeeded. Otherwise an error is already being reported.
func (f *pendingFile) remove() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}
