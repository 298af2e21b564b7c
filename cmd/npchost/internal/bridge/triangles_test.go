package bridge

import (
	"maps"
	"strings"
	"testing"
)

// twoFloors has a floor at 0 as far as x = 20, and another at 3 as far as x = 10.
func twoFloors(more object) object {
	terrain := object{
		"vertices": []int{0, 0, 0, 0, 0, 10, 20, 0, 10, 20, 0, 0, 0, 3, 0, 0, 3, 10, 10, 3, 10, 10, 3, 0},
		"indices":  []int{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7},
	}
	maps.Copy(terrain, more)
	return terrain
}

func (c client) send(inputs string) reply { return c.raw(`{"type":"step","inputs":[` + inputs + `]}`) }

func (c client) heightOf(name string) float64 {
	body, _ := c.world.World.Body(name)
	return body.Position.Y
}

func TestWrongTrianglesAreRefused(t *testing.T) {
	c := newClient(t, Options{})
	for want, terrain := range map[string]object{
		`"vertices" has 2 numbers`:                   twoFloors(object{"vertices": []int{1, 2}}),
		`"indices" has 0 numbers`:                    twoFloors(object{"indices": nil}),
		`"indices" has 8 at place 2`:                 twoFloors(object{"indices": []int{0, 1, 8}}),
		`"indices" has -1 at place 0`:                twoFloors(object{"indices": []int{-1, 1, 2}}),
		`"indices" has 0.5 at place 0`:               twoFloors(object{"indices": []float64{0.5, 1, 2}}),
		`expected a number, found null`:              twoFloors(object{"vertices": []any{nil, 1, 2}}),
		`floors face up`:                             twoFloors(object{"indices": []int{0, 1, 1}}),
		`"columns" means nothing with triangles`:     twoFloors(object{"columns": 2}),
		`"water_level" means nothing`:                twoFloors(object{"water_level": 0}),
		`the widest jump must be from 0 to 16`:       twoFloors(object{"max_jump": 20}),
		`terrain.navmesh: "vertices" has 0 numbers`:  twoFloors(object{"navmesh": object{}}),
		`"max_slope" means nothing with a "navmesh"`: twoFloors(object{"navmesh": twoFloors(nil), "max_slope": 30}),
		`terrain.links:1: to: there is no ground`:    twoFloors(object{"links": []object{{"from": []int{15, 5}, "to": []int{50, 5}}}}),
		`terrain.posts:1: at: (5, 5) has floors`:     twoFloors(object{"posts": []object{{"id": "p", "at": []int{5, 5}}}}),
		`"max_jump" means nothing on a grid`:         {"columns": 2, "rows": 2, "max_jump": 1},
	} {
		c.refuses("start", object{"terrain": terrain}, want)
	}
}

func TestAClientSeesABodyCrossALink(t *testing.T) {
	ladder := []object{{"id": "up", "kind": "ladder", "from": []int{11, 5}, "to": []int{9, 3, 5}, "seconds": 1}}
	for _, terrain := range []object{twoFloors(object{"links": ladder}), {"navmesh": twoFloors(nil), "links": ladder}} {
		c := newClient(t, Options{})
		c.must("start", object{"terrain": terrain})
		c.send(`{"player":{"name":"hero","at":[13,5],"script":[{"move_to":[7,3,5]}]}}`)
		var kinds []string
		for range 30 {
			for _, body := range c.must("step", object{"ticks": 10}).Bodies {
				kinds = append(kinds, body.Crossing)
			}
		}
		if got := strings.Join(kinds, ","); got != "ladder," || c.heightOf("hero") != 3 {
			t.Errorf("it crossed %q to the height %g", got, c.heightOf("hero"))
		}
	}
}

func TestAPointWithNoHeight(t *testing.T) {
	c := newClient(t, Options{})
	c.must("start", object{"terrain": twoFloors(nil), "scene": "", "files": object{
		"p.lua": `return { params = { spot = npchost.param.point() }, states = { a = {} } }`,
	}})
	for _, input := range []string{
		`{"npc":{"name":"a","behaviour":"idle","headroom":1,"at":@}}`, `{"player":{"name":"b","at":@}}`,
		`{"player":{"name":"c","at":[15,5],"script":[{"wait":9},{"teleport":@}]}}`, `{"player":{"name":"d","at":[15,5],"script":[{"move_to":@}]}}`,
		`{"npc":{"name":"e","behaviour":"p.lua","at":[15,5],"params":{"spot":@}}}`,
		`{"update":{"npc":{"name":"e","behaviour":"p.lua","params":{"spot":@}}}}`,
		`{"noise":{"at":@,"range":1}}`, `{"door":{"id":"f","open":true,"from":@,"to":@}}`,
	} {
		r := c.send(strings.ReplaceAll(input, "@", "[5, 5]"))
		if len(r.Problems) != 1 || !strings.Contains(r.Problems[0].Message, "(5, 5) has floors at the heights 0 and 3") {
			t.Errorf("%s: %s %+v", input, r.Message, r.Problems)
		}
		if r := c.send(strings.ReplaceAll(input, "@", "[5, 3, 5]")); r.Type != "step" || len(r.Problems) > 0 {
			t.Errorf("%s with a height: %s %+v", input, r.Message, r.Problems)
		}
	}
	for _, step := range []struct {
		at   string
		want float64
	}{{"[2,2]", 3}, {"[2,0,2]", 0}, {"[3,2]", 0}, {"[3,3,2]", 3}, {"[15,2]", 0}, {"[5,2]", 0}} {
		if c.send(`{"place":{"name":"b","at":` + step.at + `}}`); c.heightOf("b") != step.want {
			t.Errorf("placed at %s, it has the height %g", step.at, c.heightOf("b"))
		}
	}
}

func TestOnAGridAPointWithNoHeightIsAtZero(t *testing.T) {
	c := newClient(t, Options{})
	c.must("start", object{"terrain": object{"columns": 1, "rows": 1, "heights": []int{2}}})
	c.send(`{"player":{"name":"b","at":[0.5,0.5]}},{"place":{"name":"b","at":[0.5,0.5],"airborne":true}},{"door":{"id":"d","open":true,"from":[0,0],"to":[1,1]}}`)
	if r := c.must("step", object{"ticks": 0, "full": true}); c.heightOf("b") != 0 || r.Doors[0].From.Y != 0 || r.Doors[0].NoHeight {
		t.Errorf("the height is %g, with %+v", c.heightOf("b"), r.Doors)
	}
}
