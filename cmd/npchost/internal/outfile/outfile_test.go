//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func writeAsStream(name string, data []byte) error {
	s := NewStream(name)
	for _, part := range [][]byte{data[:1], data[1:]} {
		if _, err := s.Write(part); err != nil {
			return err
		}
	}
	return s.Close()
}

func bothWays(t *testing.T, test func(t *testing.T, write func(string, []byte) error)) {
	for name, write := range map[string]func(string, []byte) error{"whole": Write, "stream": writeAsStream} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			test(t, write)
		})
	}
}

func wantFile(t *testing.T, name, text string, mode fs.FileMode) {
	t.Helper()
	data, readErr := os.ReadFile(name)
	info, err := os.Lstat(name)
	check(t, readErr, err)
	if string(data) != text || info.Mode() != mode {
		t.Errorf("%s holds %q with the mode %v, want %q and %v", name, data, info.Mode(), text, mode)
	}
}

func TestANewFileFollowsTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	bothWays(t, func(t *testing.T, write func(string, []byte) error) {
		syscall.Umask(0o002)
		check(t, write("shared", []byte("one")))
		syscall.Umask(0o077)
		check(t, write("private", []byte("two")), write("shared", []byte("three")))
		wantFile(t, "private", "two", 0o600)
		wantFile(t, "shared", "three", 0o664)
	})
}

func TestAFileThatMayNotBeWrittenOrReadIsLeftAlone(t *testing.T) {
	bothWays(t, func(t *testing.T, write func(string, []byte) error) {
		for _, mode := range []fs.FileMode{0o444, 0, 0o200} {
			if mode == 0o200 && os.Geteuid() == 0 {
				continue // root can read it
			}
			name := mode.String()
			check(t, os.WriteFile(name, []byte("old"), mode))
			if Check(name) == nil || write(name, []byte("new")) == nil {
				t.Errorf("%s was not refused", name)
			}
			check(t, os.Chmod(name, 0o600))
			wantFile(t, name, "old", 0o600)
		}
	})
}

func TestAWriteClearsWhatAKilledOneLeft(t *testing.T) {
	bothWays(t, func(t *testing.T, write func(string, []byte) error) {
		long := strings.Repeat("s", 250)
		var left []string
		for _, name := range []string{long, "other"} {
			to, findErr := find(name)
			file, err := to.createTemporary()
			check(t, findErr, err, file.Close())
			left = append(left, file.Name())
		}
		check(t, write(long, []byte("new")))
		entries, _ := os.ReadDir(".")
		if _, err := os.Stat(left[1]); len(entries) != 2 || err != nil {
			t.Errorf("the folder has %v; of another file's write: %v", entries, err)
		}
	})
}

func TestALinkIsWrittenThrough(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	bothWays(t, func(t *testing.T, write func(string, []byte) error) {
		check(t, os.Mkdir("saves", 0o700), os.Symlink("../real", "saves/link"))
		for _, text := range []string{"before it is there", "after"} {
			check(t, write("saves/link", []byte(text)))
			wantFile(t, "real", text, 0o644)
		}
	})
}

func TestSameSeesThroughEveryOtherName(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	check(t, os.MkdirAll("a/b", 0o700), os.Symlink("a/b", "deep"), os.Symlink("new", "link"), os.WriteFile("old", nil, 0o600), os.Link("old", "hard"))
	for pair, want := range map[[2]string]bool{
		{"new", "./new"}: true, {"new", dir + "/new"}: true, {"new", "link"}: true, {"old", "hard"}: true,
		{"a/b/new", "deep/new"}: true, {"a/new", "deep/../new"}: true,
		{"new", "deep/../new"}: false, {"new", "old"}: false, {"old", "new"}: false, {os.DevNull, os.DevNull}: false,
	} {
		if Same(pair[0], pair[1]) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}
