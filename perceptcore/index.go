package perceptcore

import (
	"math"
	"math/bits"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// Index finds the points near a place on the ground. The zero value is empty and
// ready. Between calls of [Index.Build], any number of goroutines may query it.
type Index struct {
	// The points are sorted into a grid that wraps round at its edges, so that a
	// stray point far away costs neither memory nor resolution.
	x, z        ruler
	columnShift int
	starts      []int32 // where each bucket begins in entries
	entries     []entry
	buckets     []int32 // scratch: the bucket of each point, or -1
	halo        halo
}

type entry struct {
	x, z  float64
	index int32
}

// ruler divides one axis into cells.
type ruler struct {
	low, high float64 // the bounds of the points
	perMetre  float64
	mask      int64 // the grid wraps after mask+1 cells
}

func (r *ruler) cell(v float64) int64 { return int64((v - r.low) * r.perMetre) }

func (r *ruler) include(v float64) {
	if v < r.low {
		r.low = v
	}
	if v > r.high {
		r.high = v
	}
}

// cells returns the first cell of a range and how many follow it, each at most once.
func (r *ruler) cells(low, high float64) (first, more int64) {
	if low < r.low {
		low = r.low
	}
	if high > r.high {
		high = r.high
	}
	first = r.cell(low)
	return first & r.mask, min(r.cell(high)-first, r.mask)
}

func indexable(p *geom.Vec3) bool { return usable(geom.XZ(p.X, p.Z)) }

// Build replaces the index's points with a copy of these, reusing its memory.
// Queries of any radius are right, and those of typicalRadius or a little less are
// fastest. A point whose x or z is NaN or beyond 1e12 is never found.
func (x *Index) Build(points []geom.Vec3, typicalRadius float64) {
	const smallest = 1e-3 // keeps cell numbers within an int64
	if !(typicalRadius >= smallest) {
		typicalRadius = smallest
	}
	typicalRadius = min(typicalRadius, farthest)
	count := x.fit(points, typicalRadius)
	x.entries = resized(x.entries, count)
	x.sort(points)
	x.halo.build(x.entries, typicalRadius)
}

// fit shapes the grid to the points, and returns how many of them it can hold.
func (x *Index) fit(points []geom.Vec3, radius float64) (count int) {
	x.x = ruler{low: math.Inf(1), high: math.Inf(-1), perMetre: 0.5 / radius}
	x.z = x.x
	for i := range points {
		if p := &points[i]; indexable(p) {
			x.x.include(p.X)
			x.z.include(p.Z)
			count++
		}
	}
	if count == 0 {
		return 0
	}
	columnBits, rowBits := bits.Len64(uint64(x.x.cell(x.x.high))), bits.Len64(uint64(x.z.cell(x.z.high)))
	for columnBits+rowBits > bits.Len(uint(count))+1 {
		if columnBits > rowBits {
			columnBits--
		} else {
			rowBits--
		}
	}
	x.x.mask, x.z.mask, x.columnShift = 1<<columnBits-1, 1<<rowBits-1, columnBits
	return count
}

// sort is a counting sort of the points by bucket.
func (x *Index) sort(points []geom.Vec3) {
	// Counts go two places up. Summing and filling each move them down by one.
	starts := resized(x.starts, int((x.x.mask+1)*(x.z.mask+1))+2)
	buckets := resized(x.buckets, len(points))
	x.starts, x.buckets = starts, buckets
	clear(starts)
	for i := range points {
		bucket := int32(-1)
		if p := &points[i]; indexable(p) {
			bucket = int32(x.z.cell(p.Z)&x.z.mask<<(x.columnShift&63) | x.x.cell(p.X)&x.x.mask)
			starts[bucket+2]++
		}
		buckets[i] = bucket
	}
	sum := int32(0)
	for i, count := range starts {
		sum += count
		starts[i] = sum
	}
	for i, bucket := range buckets {
		if bucket >= 0 {
			x.entries[starts[bucket+1]] = entry{points[i].X, points[i].Z, int32(i)}
			starts[bucket+1]++
		}
	}
}

// Within appends the indexes of the points within radius of center on the ground.
// The limit is inclusive in just the way that [Eye.Range] is. The order depends
// only on the arguments of this call and of the last Build.
func (x *Index) Within(dst []int32, center geom.Vec3, radius float64) []int32 {
	if radius >= 0 && radius <= x.halo.radius {
		return x.halo.appendNear(dst, x.entries, center.X, center.Z, squaredLimit(radius))
	}
	dst, _ = x.Search(dst, center, radius)
	return dst
}

// Search is [Index.Within] that also returns how many points it looked at, as a measure
// of work. Beside a dense crowd that can be far more than it finds.
func (x *Index) Search(dst []int32, center geom.Vec3, radius float64) (_ []int32, examined int) {
	limit := squaredLimit(radius)
	x.eachRun(center, radius, func(run []entry) {
		dst, examined = appendNear(dst, run, center.X, center.Z, limit), examined+len(run)
	})
	return dst, examined
}

// Examines returns how many points [Index.Search] would look at, without looking at them.
func (x *Index) Examines(center geom.Vec3, radius float64) (count int) {
	x.eachRun(center, radius, func(run []entry) { count += len(run) })
	return count
}

// eachRun visits the entries of the cells that a circle's box overlaps.
func (x *Index) eachRun(center geom.Vec3, radius float64, visit func([]entry)) {
	reach := padded(radius)
	left, right, top, bottom := center.X-reach, center.X+reach, center.Z-reach, center.Z+reach
	overlaps := left <= x.x.high && right >= x.x.low && top <= x.z.high && bottom >= x.z.low
	if !overlaps || radius < 0 || len(x.entries) == 0 {
		return
	}
	column, moreColumns := x.x.cells(left, right)
	row, moreRows := x.z.cells(top, bottom)
	end, width := column+moreColumns+1, x.x.mask+1
	for i := range moreRows + 1 {
		starts := x.starts[(row+i)&x.z.mask<<(x.columnShift&63):]
		visit(x.entries[starts[column]:starts[min(end, width)]])
		if end > width {
			visit(x.entries[starts[0]:starts[end-width]])
		}
	}
}

// padded returns a length along an axis that no point within radius exceeds,
// however its distance was rounded.
func padded(radius float64) float64 { return float64((radius + slack) * (1 + 1e-12)) }

func appendNear(dst []int32, entries []entry, cx, cz, limit float64) []int32 {
	// Writing each and counting only the near ones needs no branch, which would be unpredictable.
	count := len(dst)
	dst = slices.Grow(dst, len(entries))[:count+len(entries)]
	for i := range entries {
		e := &entries[i]
		dst[count] = e.index
		if dx, dz := e.x-cx, e.z-cz; float64(dx*dx)+float64(dz*dz) <= limit {
			count++
		}
	}
	return dst[:count]
}
