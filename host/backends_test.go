package host_test

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
)

// TestBothBackEnds runs each test on its grids, and again on the same levels as triangles.
func TestBothBackEnds(t *testing.T) {
	for _, test := range []func(*testing.T){
		testWalkTakesDistanceOverSpeed,
		testMoveToOnEveryTickArrivesWhenOneCallWould,
		testGoalExactlyAtTheArrivalRadius,
		testBlockedGoals,
		testABodyLeavesAWallButNotACloset,
		testBodyTurnsAtItsRateWhileItWalks,
		testTurnIsSpreadEvenlyAndWaitsForAMove,
		testAWalkerFacesAPointAndGoesTheSameWay,
		testAFacingOutlastsAShortMoveAndEndsWithTheNext,
		testBackingAwayKeepsSomeoneInSightAcrossASave,
		testFacingSomeoneUnperceivedGivesNothingAway,
		testReplacedMoveDropsItsArrival,
		testGlideEasesThroughWalls,
		testThreeRoundAPillar,
		testHeadOn,
		testCircleSwapsSides,
		testQueueThroughADoorway,
		testTakenGoalEndsBesideTheOneWhoHasIt,
		testEveryMoveInARandomCrowdEndsExactlyOnce,
		testAvoidOffWalksThrough,
		testBodyHeldByTheGameIsStuck,
		testFollowRoundAWallThenToTheLastPlace,

		testSightIsLostWithItsReason,
		testGlassSmokeAndWater,
		testMovedAndMirroredScenesHaveTheSameSightings,
		testWatchLetsGoFurtherOutAndKeepsPlayersSecret,
		testNPCsNoticeOthersByTag,
		testDoorsOfGlassSmokeAndLowCover,
		testNoiseGoesRoundWalls,
		testContactAndInteract,
		testNearbyAgreesWithALookAtEveryone,

		testDoorsThatDoNotCutARouteLeaveIt,
		testClosingDoorsReplansAndThenBlocks,
		testClosingADoorPushesBodiesClear,
		testSolidNPCBlocksPathsOnlyWhileItStands,
		testRandomPointsAreReachable,
		testAReturnableMoveTakesOnlyADropWithAWayBack,
		testAReturnableMoveMindsLinksAndDoors,
		testAReturnableFollowerWaitsAboveADropAcrossASave,
		testRandomPointsAreAShortWalkThereAndBack,
		testAWideBodyTakesTheGapThatItFits,
		testADoorPushesNobodyThroughAWall,
		testARouteFollowsADoorThatOpens,
		testEveryMoveEndsHoweverDoorsMove,
		testChasingATargetOnAnIslandAsksForFewPaths,

		testFoundPointsAgreeWithDijkstraAndRays,
		testFoundPointsComeInTheOrderAskedFor,
		testFoundPointsCanBeWalkedBackFrom,
		testVillagersShareSeats,

		testARouteOpensADoorAndLeavesItAsItWas,
		testQueriesAgreeWithDijkstraOnWhoseKeysFit,
		testACrowdPassesADoorBothWaysAcrossSaves,
		testADoorShutsWhateverBecomesOfWhoOpenedIt,
		testTheGameMayPlayADoor,
		testADoorThatIsAjarServesPlayersButNoOtherRoute,
		testAFollowerComesThroughItsDoors,
		testSetDoorNeedsReachAndTheKey,
		testAPlayerWorksDoorsOnlyWithAListOfKeys,
		testAPlayerWorksNoDoorThroughAWall,
		testLightComesFromTheWorldAndFromWhatGlows,

		testAPathChainsLinksAndMindsTheirWay,
		testALinkIsTakenOnlyIfItIsCheaper,
		testADoorOnEitherEndClosesALink,
		testWhateverHappensInMidLeapEndsOnTheGround,
		testACrowdCrossesALinkBothWays,
		testAFollowerCrossesALink,

		testRestoringOnEveryTickIsAnUnbrokenRun,
		testSaveFromAnotherRevisionOrLevelCarriesOn,

		testTenReloadsDuringAChaseChangeNothing,
		testReloadWhenTheStateHasGone,
		testMendedPluginRetriesWhatFailed,
		testRefusedReloadLeavesTheOldCodeRunning,
		testReloadIntoAnotherRuntimeStartsAfresh,
		testUpdateChangesParametersAndSenses,

		testAnyNumberOfWorkersGivesTheSameWorld,

		testRestsAndWaitsAreTheSameAcrossASaveAtAnyTick,
	} {
		_, name, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name(), "host_test.test")
		t.Run(name, func(t *testing.T) { onBoth(t, test) })
	}
}

func onBoth(t *testing.T, test func(*testing.T)) {
	t.Run("grid", test)
	t.Run("mesh", test)
}

// onMesh reports whether a test is under the second half of [onBoth].
func onMesh(t testing.TB) bool { return slices.Contains(strings.Split(t.Name(), "/"), "mesh") }

// either returns the value for the test's back end, where the two rightly differ.
func either[T any](t testing.TB, grid, mesh T) T {
	if onMesh(t) {
		return mesh
	}
	return grid
}

type extrusion struct{ grid, mesh *host.Level }

// extrusions holds each level that has been baked, since many tests have the same.
var extrusions struct {
	sync.Mutex
	all []extrusion
}

// backEnd returns a level as the test is to have it.
func backEnd(t testing.TB, level *host.Level) *host.Level {
	if !onMesh(t) || level.Geometry() != nil {
		return level
	}
	extrusions.Lock()
	defer extrusions.Unlock()
	for _, e := range extrusions.all {
		if e.grid.Equal(level) {
			return e.mesh
		}
	}
	mesh := must(must(host.NewMeshLevel(blockout.Extrude(level), host.BakeOptions{})).WithLinks(level.Links()))
	extrusions.all = append(extrusions.all, extrusion{level, mesh})
	return mesh
}

// cellsOf returns the grid that a level is, or was made from.
func cellsOf(level *host.Level) *host.Level {
	extrusions.Lock()
	defer extrusions.Unlock()
	for _, e := range extrusions.all {
		if e.mesh == level {
			return e.grid
		}
	}
	return level
}
