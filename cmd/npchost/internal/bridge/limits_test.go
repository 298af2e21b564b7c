package bridge

import "testing"

func TestAGameRaisesAShareAndASceneCannot(t *testing.T) {
	c := inYard(t)
	c.must("start", object{"scene": yard, "limits": object{"tick_calls": 8}})
	c.must("load", object{"save": c.must("save", nil).Save})
	if limits := c.world.World.Limits(); limits.TickCalls != 8 || limits.BurstCalls != 48 {
		t.Errorf("after a load: %+v", limits)
	}
	c.refuses("start", object{"scene": yard, "limits": object{"tick_call": 8}}, `did you mean "tick_calls"`)
	c.refuses("start", object{"scene": yard, "limits": object{"watches": 99}}, "limit on watches")
	c.refuses("start", object{"scene": "[limits]\ntick_calls = 8\n" + yard}, "limits")
	if c.must("start", object{"scene": yard}); c.world.World.Limits().TickCalls != 0.75 {
		t.Error("the next world has the limits too")
	}
}
