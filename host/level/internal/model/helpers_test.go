package model

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// areaOf is at right angles to a triangle, and as long as its area.
func areaOf(t geom.Triangle) geom.Vec3 {
	a, b := t[1].Sub(t[0]), t[2].Sub(t[0])
	return xyz(a.Y*b.Z-a.Z*b.Y, a.Z*b.X-a.X*b.Z, a.X*b.Y-a.Y*b.X).Scale(0.5)
}

// alike reports whether two triangles have the same corners in the same turn.
func alike(a, b geom.Triangle, tolerance float64) bool {
	for shift := range 3 {
		if max(a[0].Sub(b[shift]).Length(), a[1].Sub(b[(shift+1)%3]).Length(), a[2].Sub(b[(shift+2)%3]).Length()) <= tolerance {
			return true
		}
	}
	return false
}

func wantTriangles(t *testing.T, name, text string, want ...geom.Triangle) {
	t.Helper()
	got, err := Read(name, []byte(text), nil)
	if err != nil || len(got) != len(want) {
		t.Fatalf("got %v, %v, want %v", got, err, want)
	}
	for i := range want {
		if !alike(got[i], want[i], 1e-4) {
			t.Errorf("triangle %d is %v, want %v", i, got[i], want[i])
		}
	}
}

// wantRefusal also checks that the memory taken is in proportion to the file.
func wantRefusal(t *testing.T, name, text, want string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Read(name, []byte(text), func(string) ([]byte, error) { return nil, fs.ErrNotExist })
	runtime.ReadMemStats(&after)
	if _, ok := errors.AsType[*diag.Error](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("%.200q: got %v, want %q", text, err, want)
	}
	if taken := after.TotalAlloc - before.TotalAlloc; taken > uint64(1<<20+40*len(text)) {
		t.Errorf("%.200q: the refusal took %d bytes", text, taken)
	}
}

func readPath(path string) ([]geom.Triangle, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Read(filepath.Base(path), data, func(relative string) ([]byte, error) {
		return os.ReadFile(filepath.Join(filepath.Dir(path), relative))
	})
}

func fuzzReader(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		triangles, err := Read(name, data, func(string) ([]byte, error) { return data, nil })
		if placed, ok := errors.AsType[*diag.Error](err); err != nil && (!ok || placed.File != name) {
			t.Fatalf("the error has no place: %v", err)
		}
		if (err == nil) != (len(triangles) > 0) || len(triangles) > MaxTriangles {
			t.Fatalf("got %d triangles and %v", len(triangles), err)
		}
		for _, triangle := range triangles {
			for _, p := range triangle {
				if !(max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) <= maxCoordinate) {
					t.Fatalf("a corner is at %v", p)
				}
			}
		}
	})
}
