package host

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/light"
	"github.com/npchost/npchost/host/internal/prices"
)

// The weight of what plugins may set: in one fact or on one NPC, and in all on the world.
const maxFactWeight, maxSharedWeight = 8 << 10, 1 << 20

// SetFact sets a fact of the world, or of the NPC or player called Of. A nil value takes it away.
type SetFact struct {
	Key   string    `json:"key"`
	Value abi.Value `json:"value,omitzero"`
	Of    string    `json:"of,omitzero"`
}

func (s SetFact) apply(w *World) error {
	slot := facts.World
	if s.Of != "" {
		b, err := w.bodies.Find(s.Of)
		if err != nil {
			return err
		}
		slot = b.Slot
	}
	fact := facts.Fact{Key: s.Key, Value: s.Value}
	if err := firstError(checkFact(s.Key, s.Value), checkRoomForFacts(w.facts, slot, fact)); err != nil {
		return about("fact", s.Key, err)
	}
	if w.facts.Put(slot, fact) && slot == facts.World {
		w.trace.fact(nil, fact, true)
	}
	return nil
}

// SetRules replaces [Config.SharedFacts] and [Config.Performs]. Like them it is not saved.
type SetRules struct {
	SharedFacts, Performs []string
}

func (s SetRules) apply(w *World) error {
	if err := errors.Join(checkEachName("shared_facts", s.SharedFacts), checkEachName("performs", s.Performs)); err != nil {
		return err
	}
	w.facts.Share(s.SharedFacts)
	w.actions.SetPerformed(s.Performs)
	return nil
}

// Facts returns a table of the world's facts, or with a name those of that NPC or player. It is
// nil if there are none, or if nobody has the name.
func (w *World) Facts(of string) abi.Value {
	if of == "" {
		return w.facts.Of(facts.World).Table()
	}
	if b := w.bodies.ByName(of); b != nil {
		return w.facts.Of(b.Slot).Table()
	}
	return abi.Value{}
}

func checkFact(key string, value abi.Value) error {
	return firstError(checkName("key", key), checkSentData("value", value))
}

func checkFacts(table abi.Value) error {
	switch {
	case table.IsNil():
		return nil
	case table.Kind() != abi.TableKind:
		return &FieldError{"facts", "expected a table, got a " + table.Kind().String()}
	case table.Len() > facts.Most:
		return errTooManyFacts
	}
	for key, value := range table.Fields() {
		if err := checkFact(key, value); err != nil {
			return &FieldError{"facts", fmt.Sprintf("%.128q: %v", key, err)}
		}
	}
	return nil
}

var errTooManyFacts = &FieldError{"facts", fmt.Sprintf("there would be more than the limit of %d", facts.Most)}

func checkRoomForFacts(all *facts.Facts, slot bodies.Slot, more ...facts.Fact) error {
	_, count := all.Use(slot)
	room := max(facts.Most-count, 0)
	for _, fact := range more {
		if old := all.Of(slot).Find(fact.Key); !fact.Value.IsNil() && (old.Value.IsNil() || old.ByPlugin) {
			room--
		}
	}
	if room < 0 {
		return errTooManyFacts
	}
	return nil
}

func (t *trace) fact(setter *bodies.Body, fact facts.Fact, isWorlds bool) {
	event := t.add(EventFact, setter)
	event.Name, event.Data, event.State = fact.Key, fact.Value, "own"
	if isWorlds {
		event.State = "world"
	}
}

// factWork is the price of reading a value, for one NPC.
func factWork(value abi.Value) int { return 1 + value.EncodedSize()/64 }

func (c *call) Fact(key string, id abi.EntityID) abi.Value {
	value, work := abi.Value{}, 0
	if slot, mayKnow := c.holderOf(id); mayKnow {
		value = c.facts.Of(slot).Find(key).Value
		if key == light.Fact && value.IsNil() && slot != facts.World {
			value, work = lightsOf(&c.parts).On(slot)
		}
	}
	if !c.allow("fact", prices.Query+factWork(value)+work, nil) {
		return abi.Value{}
	}
	return value
}

// holderOf returns where an entity's facts lie, if the NPC may know them.
func (c *call) holderOf(id abi.EntityID) (_ bodies.Slot, mayKnow bool) {
	if id == 0 {
		return facts.World, true
	}
	other := c.bodies.ByID(id)
	if other == nil {
		return 0, false
	}
	isSender := id == c.event.Entity.ID && (c.event.Kind == abi.Signal || c.event.Kind == abi.Message)
	return other.Slot, other.Slot == c.slot || isSender || c.senses.Known(c.slot, id) != nil
}

func (c *call) SetFact(key string, value abi.Value, options abi.FactOptions) {
	problem, work := checkFact(key, value), value.EncodedSize()
	if problem == nil && options.World {
		problem, work = c.checkShared(key), work+c.facts.WatcherCount(key)*factWork(value)
	}
	order := c.add(setFact, "set_fact", work, problem)
	order.name, order.data, order.isWorlds = key, value, options.World
	if c.err == nil {
		c.allow("set_fact", 0, c.checkFactsFit(order))
	}
}

func (c *call) checkShared(key string) error {
	if c.facts.IsShared(key) {
		return nil
	}
	return fmt.Errorf("the world's fact %q is not among the scene's shared_facts%s", key, diag.DidYouMean(key, c.facts.Shared()))
}

func (c *call) factOf(order *command) (bodies.Slot, facts.Fact) {
	fact := facts.Fact{Key: order.name, Value: order.data, ByPlugin: true}
	if order.isWorlds {
		return facts.World, fact
	}
	return c.slot, fact
}

// checkFactsFit works out what the queued commands would leave where the last of them sets a fact.
func (c *call) checkFactsFit(last *command) error {
	slot, fact := c.factOf(last)
	whose, limit := "an NPC's", maxFactWeight
	if last.isWorlds {
		whose, limit = "the world's", maxSharedWeight
	}
	weight, _ := c.facts.Use(slot)
	c.factWeight += fact.Weight()
	switch {
	case fact.Weight() > maxFactWeight:
		return fmt.Errorf("the fact counts as %d bytes, and the limit is %d", fact.Weight(), maxFactWeight)
	case weight+c.factWeight <= limit:
		return nil
	}
	counted := map[string]bool{}
	for i := len(c.commands) - 1; i >= 0; i-- {
		if order := &c.commands[i]; order.verb == setFact && order.isWorlds == last.isWorlds && !counted[order.name] {
			_, fact = c.factOf(order)
			weight += fact.Weight() - c.facts.Of(slot).Find(fact.Key).Weight()
			counted[fact.Key] = true
			c.work += prices.Query * factWork(fact.Value)
		}
	}
	if weight > limit {
		return fmt.Errorf("%s facts may hold %d bytes that plugins have set; keep the rest in memory", whose, limit)
	}
	return nil
}

func (c *call) putFact(order *command) {
	if slot, fact := c.factOf(order); c.facts.Put(slot, fact) {
		c.trace.fact(c.body(), fact, order.isWorlds)
	}
}

func (c *call) WatchFact(key string, options abi.FactWatch) {
	slot := facts.World
	if options.Own {
		slot = c.slot
	}
	_, fact := abi.SplitOwned(key)
	order := c.add(setWatch, "watch_fact", factWork(c.facts.Of(slot).Find(fact).Value), firstError(checkName("key", fact), checkName("key", key)))
	order.name, order.isOfFact, order.factWatch = key, true, options
	c.checkWatches("watch_fact")
}
