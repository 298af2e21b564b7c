// Times Recast and Detour for the benchmarks. It needs Debian's librecast-dev.
//
// Standard input is raw floats: a count of triangles and their corners, then a count of
// trips and their ends. The one argument is "paths" or "crowd".
#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr float kRadius = 0.35f, kHeight = 1.8f, kStep = 0.55f, kCell = 0.125f, kLayer = 0.1f;

std::vector<float> readFloats(int each) {
  float count = 0;
  if (std::fread(&count, sizeof count, 1, stdin) != 1) std::exit(2);
  std::vector<float> list(static_cast<size_t>(count) * each);
  if (std::fread(list.data(), sizeof(float), list.size(), stdin) != list.size()) std::exit(2);
  return list;
}

template <typename Job>
double secondsOf(Job job) {
  const auto before = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count();
}

void need(bool succeeded) {
  if (!succeeded) std::exit(1);
}

// One tile, with watershed regions and a detail mesh, as in Recast's own sample.
dtNavMesh* bake(const std::vector<float>& corners, int erosion) {
  const int cornerCount = corners.size() / 3, headroom = 18, climb = 5;
  std::vector<int> indices(cornerCount);
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<unsigned char> walkable(cornerCount / 3);
  rcContext context(false);
  rcConfig box{};
  rcCalcBounds(corners.data(), cornerCount, box.bmin, box.bmax);
  box.bmax[1] += kHeight;
  rcCalcGridSize(box.bmin, box.bmax, kCell, &box.width, &box.height);

  rcHeightfield* spans = rcAllocHeightfield();
  need(rcCreateHeightfield(&context, *spans, box.width, box.height, box.bmin, box.bmax, kCell, kLayer));
  rcMarkWalkableTriangles(&context, 45, corners.data(), cornerCount, indices.data(), walkable.size(), walkable.data());
  need(rcRasterizeTriangles(&context, corners.data(), walkable.data(), walkable.size(), *spans, climb));
  rcFilterLowHangingWalkableObstacles(&context, climb, *spans);
  rcFilterLedgeSpans(&context, headroom, climb, *spans);
  rcFilterWalkableLowHeightSpans(&context, headroom, *spans);

  rcCompactHeightfield* floors = rcAllocCompactHeightfield();
  need(rcBuildCompactHeightfield(&context, headroom, climb, *spans, *floors));
  need(rcErodeWalkableArea(&context, erosion, *floors));
  need(rcBuildDistanceField(&context, *floors));
  need(rcBuildRegions(&context, *floors, 0, 64, 400));
  rcContourSet* contours = rcAllocContourSet();
  need(rcBuildContours(&context, *floors, 1.3f, 96, *contours));
  rcPolyMesh* polygons = rcAllocPolyMesh();
  need(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons));
  rcPolyMeshDetail* heights = rcAllocPolyMeshDetail();
  need(rcBuildPolyMeshDetail(&context, *polygons, *floors, 0.75f, kLayer, *heights));

  std::fill_n(polygons->flags, polygons->npolys, 1);
  dtNavMeshCreateParams made{};
  made.verts = polygons->verts;
  made.vertCount = polygons->nverts;
  made.polys = polygons->polys;
  made.polyCount = polygons->npolys;
  made.polyAreas = polygons->areas;
  made.polyFlags = polygons->flags;
  made.nvp = polygons->nvp;
  made.detailMeshes = heights->meshes;
  made.detailVerts = heights->verts;
  made.detailVertsCount = heights->nverts;
  made.detailTris = heights->tris;
  made.detailTriCount = heights->ntris;
  made.walkableRadius = kRadius;
  made.walkableHeight = kHeight;
  made.walkableClimb = kStep;
  made.cs = kCell;
  made.ch = kLayer;
  made.buildBvTree = true;
  dtVcopy(made.bmin, polygons->bmin);
  dtVcopy(made.bmax, polygons->bmax);
  unsigned char* bytes = nullptr;
  int length = 0;
  need(dtCreateNavMeshData(&made, &bytes, &length));
  dtNavMesh* mesh = dtAllocNavMesh();
  need(dtStatusSucceed(mesh->init(bytes, length, DT_TILE_FREE_DATA)));
  return mesh;
}

// Prints the seconds of a bake, and of the best round of all the paths.
void timePaths(const std::vector<float>& corners, const std::vector<float>& trips) {
  dtNavMesh* mesh = nullptr;
  const double baking = secondsOf([&] { mesh = bake(corners, 3); });
  dtNavMeshQuery query;
  query.init(mesh, 65535);
  const dtQueryFilter filter;
  const float near[] = {0.3f, 0.6f, 0.3f};
  std::vector<dtPolyRef> corridor(4096);
  std::vector<float> bends(3 * 1024);
  double best = 1e9;
  for (int round = 0; round < 20; round++) {
    best = std::min(best, secondsOf([&] {
      for (size_t i = 0; i < trips.size(); i += 6) {
        dtPolyRef first = 0, last = 0;
        float from[3], to[3];
        int count = 0;
        query.findNearestPoly(&trips[i], near, &filter, &first, from);
        query.findNearestPoly(&trips[i + 3], near, &filter, &last, to);
        query.findPath(first, last, from, to, &filter, corridor.data(), &count, corridor.size());
        query.findStraightPath(from, to, corridor.data(), count, bends.data(), nullptr, nullptr, &count, 1024);
      }
    }));
  }
  std::printf("%g %g\n", baking, best);
}

// Prints the ticks until all are within 1.5 m of their goals, up to 18,000, and their seconds.
void timeCrowd(const std::vector<float>& corners, const std::vector<float>& trips) {
  const int count = trips.size() / 6;
  dtCrowd* crowd = dtAllocCrowd();
  need(crowd->init(count, kRadius, bake(corners, 1)));  // the ledge filter takes another cell
  dtCrowdAgentParams body{};
  body.radius = kRadius;
  body.height = kHeight;
  body.maxSpeed = 2.2f;
  body.maxAcceleration = 8;
  body.collisionQueryRange = 12 * kRadius;
  body.pathOptimizationRange = 30 * kRadius;
  body.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
  for (int i = 0; i < count; i++) {
    dtPolyRef polygon = 0;
    float goal[3];
    crowd->getNavMeshQuery()->findNearestPoly(&trips[6 * i + 3], crowd->getQueryExtents(), crowd->getFilter(0), &polygon, goal);
    need(crowd->requestMoveTarget(crowd->addAgent(&trips[6 * i], &body), polygon, goal));
  }
  std::vector<bool> there(count);
  int ticks = 0;
  double spent = 0;
  for (; ticks < 18000 && std::count(there.begin(), there.end(), false) > 0; ticks++) {
    spent += secondsOf([&] { crowd->update(1.0f / 60, nullptr); });
    for (int i = 0; i < count; i++) there[i] = there[i] || dtVdist2D(crowd->getAgent(i)->npos, &trips[6 * i + 3]) <= 1.5f;
  }
  std::printf("%d %g\n", ticks, spent);
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<float> corners = readFloats(9), trips = readFloats(6);
  (count > 1 && std::string(arguments[1]) == "crowd" ? timeCrowd : timePaths)(corners, trips);
}
