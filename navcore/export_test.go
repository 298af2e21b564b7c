package navcore

// The parts of a saved planner, for tests that forge one.
type (
	PlannerState = plannerState
	Pending      = pending
	Progress     = progress
)
