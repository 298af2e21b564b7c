package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// conditionTrial is the part of a trial that looks at bodies on each tick.
type conditionTrial struct {
	// reading is the same for trials that read the same of a body, and want is what it should give.
	reading, want string
	// lastRead is what was last noted, and nearest the least distance so far.
	lastRead string
	nearest  float64
}

func (t *trial) prepare() {
	t.nearest, t.reading, t.want = math.Inf(1), t.key, t.text
	if !t.pattern.IsNil() {
		t.reading, t.want = t.key+shapeOf(t.pattern), project(t.pattern, t.pattern).String()
	}
}

// look is what one cast's trials share on one tick.
type look struct {
	*judge
	members []host.Body
	// polls holds what the members gave, by reading.
	polls map[string]*poll
	// inLine holds the members by their place along a line, once many trials ask where they are.
	inLine []host.Body
	widest float64
	places int
}

// poll holds what each member gave for a reading, and who first gave each answer.
type poll struct {
	answers []string
	first   map[string]int
	// dissenter is the first whose answer is not the first member's, or 0.
	dissenter int
}

func (j *judge) observeConditions() {
	tick := j.world.Tick()
	for _, c := range j.busy {
		if c.who.key == "npc" {
			c.members = c.members[:0]
			if body, exists := j.world.Body(c.who.name); exists {
				c.members = append(c.members, body)
			}
		}
		k := look{judge: j, members: c.members}
		for _, t := range c.conditions {
			k.observe(t)
		}
		c.conditions = slices.DeleteFunc(c.conditions, func(t *trial) bool { return tick >= t.last || t.met != "" || t.broken != "" })
	}
	j.busy = slices.DeleteFunc(j.busy, func(c *cast) bool { return len(c.conditions) == 0 })
}

func (k *look) now(t *trial) string { return t.when(k.world.Tick()) }

func (k *look) observe(t *trial) {
	switch {
	case len(k.members) == 0 && t.who.key == "npc":
		k.miss(t, t.who.name)
	case len(k.members) == 0:
		k.miss(t, "such an NPC")
	case t.key == "at":
		k.observePlace(t, host.Body{Position: t.place})
	case t.key == "near":
		if other, exists := k.world.Body(t.text); exists {
			k.observePlace(t, other)
		} else {
			k.miss(t, t.text)
		}
	default:
		k.observeReading(t)
	}
}

// miss is for a tick on which someone that a trial needs is not in the world.
func (k *look) miss(t *trial, whom string) {
	if !t.always && len(t.instead) > 0 {
		return
	}
	absence := whom + " was not there " + k.now(t)
	t.instead = append(t.instead, absence)
	if t.always {
		t.broken = absence
	}
}

func (k *look) observeReading(t *trial) {
	p := k.poll(t)
	index, isGiven := p.first[t.want]
	switch {
	case t.always && (p.answers[0] != t.want || p.dissenter > 0):
		if index = 0; p.answers[0] == t.want {
			index = p.dissenter
		}
		t.broken = k.describe(t, p, index)
	case t.always:
	case isGiven:
		t.met = k.members[index].Name + " did " + k.now(t)
	case t.key != "state" && p.answers[0] != t.lastRead:
		// The latest is kept in place of the last, since a value's end says most.
		t.lastRead = p.answers[0]
		t.instead = append(t.instead[:min(len(t.instead), mostNotes-1)], k.describe(t, p, 0))
	}
}

func (k *look) describe(t *trial, p *poll, index int) string {
	name, answer := k.members[index].Name, p.answers[index]
	switch {
	case t.key == "state":
		return fmt.Sprintf("%s was in %q %s", name, answer, k.now(t))
	case answer == "{}" || answer == "null":
		return fmt.Sprintf("%s had none of those keys %s", name, k.now(t))
	}
	return fmt.Sprintf("%s had %.200s %s", name, answer, k.now(t))
}

func (k *look) poll(t *trial) *poll {
	if known := k.polls[t.reading]; known != nil {
		return known
	}
	p := &poll{answers: make([]string, len(k.members)), first: map[string]int{}}
	for i, body := range slices.Backward(k.members) {
		p.answers[i] = body.State
		if t.key != "state" {
			p.answers[i] = project(k.tableOf(t.key, body), t.pattern).String()
		}
		p.first[p.answers[i]] = i
	}
	p.dissenter = max(0, slices.IndexFunc(p.answers, func(answer string) bool { return answer != p.answers[0] }))
	if k.polls == nil {
		k.polls = map[string]*poll{}
	}
	k.polls[t.reading] = p
	return p
}

func (k *look) tableOf(key string, body host.Body) abi.Value {
	const bytesForALook = 256
	if key == "fact" {
		facts := k.world.Facts(body.Name)
		k.bytesRead += bytesForALook + facts.EncodedSize()
		return facts
	}
	mind, _ := k.world.Inspect(body.Name) // it is an NPC that is there
	k.bytesRead += bytesForALook + mind.MemoryBytes
	return mind.Memory
}

// observePlace takes a point as a body with no id.
func (k *look) observePlace(t *trial, center host.Body) {
	candidates, isAll := k.around(t, center)
	for _, body := range candidates {
		if body.ID == center.ID {
			continue
		}
		distance, isThere := k.measure(t, body, center)
		switch {
		case t.always && !isThere:
			t.broken = fmt.Sprintf("%s was %.2f m away, at (%.1f, %.1f) %s", body.Name, distance, body.Position.X, body.Position.Z, k.now(t))
			if math.IsInf(distance, 1) {
				t.broken = body.Name + " was on another floor " + k.now(t)
			}
			return
		case t.always:
		case isThere:
			t.met = body.Name + " did " + k.now(t)
			return
		case isAll && distance < t.nearest && !t.never:
			t.nearest = distance
			t.instead = append(t.instead[:0], fmt.Sprintf("the nearest was %.2f m, from (%.1f, %.1f) %s", distance, body.Position.X, body.Position.Z, k.now(t)))
		case math.IsInf(distance, 1) && len(t.instead) == 0:
			t.instead = append(t.instead, body.Name+" kept to other floors")
		}
	}
	if !isAll && len(t.instead) == 0 {
		t.instead = append(t.instead, "nobody came so near")
	}
}

// measure gives an infinite distance for a body on another floor than the trial's point.
func (k *look) measure(t *trial, body, center host.Body) (distance float64, isThere bool) {
	const floorSlack, rounding = 1, 1e-9 // the first is a few steps of a stair
	offset := body.Position.Sub(center.Position)
	distance = body.Position.Distance(center.Position)
	if t.key == "near" {
		distance = math.Sqrt(body.Position.DistanceSquared(center.Position) + float64(offset.Y*offset.Y))
	}
	if t.floor != nil && body.Airborne {
		body.Position = k.world.Level().OnGround(body.Position)
	}
	if t.floor != nil && !t.floor.has(body.Position.Y, floorSlack) {
		return math.Inf(1), false
	}
	if t.within == nil {
		return distance, distance <= body.Radius+center.Radius+defaultWithin+rounding
	}
	return distance, distance <= *t.within+rounding
}

// around returns the members that may be near enough to a place. The first few trials get
// all, so that a failure can say how near the nearest came.
func (k *look) around(t *trial, center host.Body) (candidates []host.Body, isAll bool) {
	const few = 32
	k.places++
	if k.places <= few || len(k.members) <= few || t.always {
		return k.members, true
	}
	if k.inLine == nil {
		k.inLine = slices.Clone(k.members)
		slices.SortStableFunc(k.inLine, func(a, b host.Body) int { return cmp.Compare(along(a.Position), along(b.Position)) })
		for _, body := range k.members {
			k.widest = max(k.widest, body.Radius)
		}
	}
	reach := k.widest + center.Radius + defaultWithin
	if t.within != nil {
		reach = *t.within
	}
	const rounding = 1e-6
	compare := func(body host.Body, place float64) int { return cmp.Compare(along(body.Position), place) }
	from, _ := slices.BinarySearchFunc(k.inLine, along(center.Position)-reach-rounding, compare)
	to, _ := slices.BinarySearchFunc(k.inLine, along(center.Position)+reach+rounding, compare)
	return k.inLine[from:to], false
}

// along is a point's place on a slanting line, on which a row or a column of bodies is spread out.
func along(p geom.Vec3) float64 { return float64(0.8*p.X) + float64(0.6*p.Z) }
