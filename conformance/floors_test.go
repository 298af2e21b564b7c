package conformance_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

func TestPicturesShowFloorsAndLinks(t *testing.T) {
	tower := must(scene.Load("../examples/tower/tower.toml", scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}}))
	earthbound := luaVariant(t, "guard", "npc:move_to(point,", "npc:move_to({ x = point.x, y = 0, z = point.z },")
	for _, options := range []conformance.Options{
		{Scenario: "floors-patrol"},
		{Scenario: "scene:tower", Scenes: []conformance.Scene{{Name: "tower", Config: tower.Config(), Seconds: 8}}, Against: luaVariant(t, "guard")},
	} {
		report := check(t, earthbound, options)
		var page strings.Builder
		if err := conformance.WriteHTML(&page, report); err != nil || report.Passed {
			t.Fatalf("%v\n%s", err, text(report))
		}
		wantAll(t, page.String(), `class="ground" d="M`, `class="upstairs" d="M`, `class="link" d="M`)
		if !regexp.MustCompile(`\([\d.]+, [\d.]+, [\d.]+\)`).MatchString(text(report)) {
			t.Errorf("no place has its height:\n%s", text(report))
		}
	}
}
