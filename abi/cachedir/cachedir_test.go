package cachedir

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheEntriesUsedLongestAgoGo(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Ending: ".entry", MaxBytes: 70} // two entries
	c.Store("used", []byte("a"))
	c.Store("unused", []byte("b"))
	notes := filepath.Join(c.Dir, "notes.txt")
	if err := os.WriteFile(notes, make([]byte, 100), 0o600); err != nil {
		t.Fatal(err)
	}
	for age, name := range []string{"unused.entry", "used.entry", "notes.txt"} {
		if err := os.Chtimes(filepath.Join(c.Dir, name), time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	c.Load("used")
	c.Store("new", []byte("c"))
	if got := string(c.Load("used")) + string(c.Load("unused")) + string(c.Load("new")); got != "ac" {
		t.Errorf("it kept %q", got)
	}
	if _, err := os.Stat(notes); err != nil {
		t.Error(err)
	}
}

func TestARenamedEntryIsNotLoaded(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Ending: ".entry", MaxBytes: 70}
	c.Store("a", []byte("content"))
	if err := os.Rename(filepath.Join(c.Dir, "a.entry"), filepath.Join(c.Dir, "b.entry")); err != nil || c.Load("b") != nil {
		t.Errorf("got %q, %v", c.Load("b"), err)
	}
}
