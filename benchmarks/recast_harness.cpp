// Recast, Detour and DetourCrowd behind a C interface, for recast.py. Points are y up.
#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace {

struct Settings {
    float radius, height, climb, slope, cell, cell_height;
};

struct Baked {
    Settings settings;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
};

const int LONGEST_PATH = 8192;
const float SNAP[3] = {2, 4, 2};

// The stages and the values of RecastDemo's single-mesh sample.
bool build(const Settings& s, const float* vertices, int vertex_count, const int* triangles,
           int triangle_count, rcPolyMesh& polygons, rcPolyMeshDetail& detail) {
    rcContext context(false);
    float low[3], high[3];
    int width, depth;
    rcCalcBounds(vertices, vertex_count, low, high);
    high[1] += s.height;
    rcCalcGridSize(low, high, s.cell, &width, &depth);
    const int height = (int)std::ceil(s.height / s.cell_height);
    const int climb = (int)std::floor(s.climb / s.cell_height);
    const int radius = (int)std::ceil(s.radius / s.cell);

    rcHeightfield solid;
    if (!rcCreateHeightfield(&context, solid, width, depth, low, high, s.cell, s.cell_height))
        return false;
    std::vector<unsigned char> areas(triangle_count, 0);
    rcMarkWalkableTriangles(&context, s.slope, vertices, vertex_count, triangles, triangle_count,
                            areas.data());
    if (!rcRasterizeTriangles(&context, vertices, vertex_count, triangles, areas.data(),
                              triangle_count, solid, climb))
        return false;
    rcFilterLowHangingWalkableObstacles(&context, climb, solid);
    rcFilterLedgeSpans(&context, height, climb, solid);
    rcFilterWalkableLowHeightSpans(&context, height, solid);

    rcCompactHeightfield open;
    rcContourSet contours;
    return rcBuildCompactHeightfield(&context, height, climb, solid, open) &&
           rcErodeWalkableArea(&context, radius, open) && rcBuildDistanceField(&context, open) &&
           rcBuildRegions(&context, open, 0, 8 * 8, 20 * 20) &&
           rcBuildContours(&context, open, 1.3f, (int)(12 / s.cell), contours) &&
           rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons) &&
           rcBuildPolyMeshDetail(&context, polygons, open, 6 * s.cell, s.cell_height, detail);
}

bool load(Baked& baked, rcPolyMesh& polygons, const rcPolyMeshDetail& detail) {
    std::fill(polygons.flags, polygons.flags + polygons.npolys, 1);
    dtNavMeshCreateParams p;
    std::memset(&p, 0, sizeof p);
    p.verts = polygons.verts;
    p.vertCount = polygons.nverts;
    p.polys = polygons.polys;
    p.polyAreas = polygons.areas;
    p.polyFlags = polygons.flags;
    p.polyCount = polygons.npolys;
    p.nvp = polygons.nvp;
    p.detailMeshes = detail.meshes;
    p.detailVerts = detail.verts;
    p.detailVertsCount = detail.nverts;
    p.detailTris = detail.tris;
    p.detailTriCount = detail.ntris;
    p.walkableHeight = baked.settings.height;
    p.walkableRadius = baked.settings.radius;
    p.walkableClimb = baked.settings.climb;
    rcVcopy(p.bmin, polygons.bmin);
    rcVcopy(p.bmax, polygons.bmax);
    p.cs = polygons.cs;
    p.ch = polygons.ch;
    p.buildBvTree = true;
    unsigned char* data;
    int size;
    return dtCreateNavMeshData(&p, &data, &size) &&
           dtStatusSucceed(baked.mesh.init(data, size, DT_TILE_FREE_DATA)) &&
           dtStatusSucceed(baked.query.init(&baked.mesh, 65535));
}

const dtMeshTile* only_tile(const Baked* baked) { return baked->mesh.getTile(0); }

}  // namespace

extern "C" {

Baked* bake(const Settings* settings, const float* vertices, int vertex_count,
            const int* triangles, int triangle_count) {
    Baked* baked = new Baked;
    baked->settings = *settings;
    rcPolyMesh* polygons = rcAllocPolyMesh();
    rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
    const bool done =
        build(*settings, vertices, vertex_count, triangles, triangle_count, *polygons, *detail) &&
        load(*baked, *polygons, *detail);
    rcFreePolyMesh(polygons);
    rcFreePolyMeshDetail(detail);
    if (done) return baked;
    delete baked;
    return nullptr;
}

void free_bake(Baked* baked) { delete baked; }

int polygon_count(const Baked* baked) { return only_tile(baked)->header->polyCount; }

// Six corners for each polygon; one with fewer repeats its last.
void polygon_corners(const Baked* baked, float* corners) {
    const dtMeshTile* tile = only_tile(baked);
    for (int i = 0; i < tile->header->polyCount; ++i) {
        const dtPoly& polygon = tile->polys[i];
        for (int k = 0; k < DT_VERTS_PER_POLYGON; ++k, corners += 3)
            rcVcopy(corners, tile->verts + 3 * polygon.verts[std::min(k, polygon.vertCount - 1)]);
    }
}

// Snap, search and straighten. A pair with no complete path gets a length of infinity.
void paths(Baked* baked, const float* starts, const float* goals, int count, float* lengths) {
    std::vector<dtPolyRef> corridor(LONGEST_PATH);
    std::vector<float> corners(3 * LONGEST_PATH);
    for (int i = 0; i < count; ++i) {
        dtPolyRef first = 0, last = 0;
        float start[3], goal[3];
        int steps = 0, corner_count = 0;
        lengths[i] = INFINITY;
        baked->query.findNearestPoly(starts + 3 * i, SNAP, &baked->filter, &first, start);
        baked->query.findNearestPoly(goals + 3 * i, SNAP, &baked->filter, &last, goal);
        if (!first || !last) continue;
        baked->query.findPath(first, last, start, goal, &baked->filter, corridor.data(), &steps,
                              LONGEST_PATH);
        if (!steps || corridor[steps - 1] != last) continue;
        baked->query.findStraightPath(start, goal, corridor.data(), steps, corners.data(), nullptr,
                                      nullptr, &corner_count, LONGEST_PATH);
        lengths[i] = 0;
        for (int k = 1; k < corner_count; ++k)
            lengths[i] += rcVdist(&corners[3 * k - 3], &corners[3 * k]);
    }
}

// The avoidance is RecastDemo's: quality 0 is low, 1 medium, 2 good and 3 high.
dtCrowd* new_crowd(Baked* baked, const float* places, int count, float radius, float speed,
                   float acceleration, int quality) {
    static const unsigned char SAMPLING[4][3] = {{5, 2, 1}, {5, 2, 2}, {7, 2, 3}, {7, 3, 3}};
    dtCrowd* crowd = dtAllocCrowd();
    if (!crowd->init(count, radius, &baked->mesh)) {
        dtFreeCrowd(crowd);
        return nullptr;
    }
    dtObstacleAvoidanceParams avoidance = *crowd->getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5f;
    avoidance.adaptiveDivs = SAMPLING[quality][0];
    avoidance.adaptiveRings = SAMPLING[quality][1];
    avoidance.adaptiveDepth = SAMPLING[quality][2];
    crowd->setObstacleAvoidanceParams(0, &avoidance);

    dtCrowdAgentParams agent;
    std::memset(&agent, 0, sizeof agent);
    agent.radius = radius;
    agent.height = baked->settings.height;
    agent.maxAcceleration = acceleration;
    agent.maxSpeed = speed;
    agent.collisionQueryRange = radius * 12;
    agent.pathOptimizationRange = radius * 30;
    agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS |
                        DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
    for (int i = 0; i < count; ++i) crowd->addAgent(places + 3 * i, &agent);
    return crowd;
}

void free_crowd(dtCrowd* crowd) { dtFreeCrowd(crowd); }

void send(dtCrowd* crowd, const int* agents, const float* goals, int count) {
    for (int i = 0; i < count; ++i) {
        dtPolyRef polygon = 0;
        float goal[3];
        crowd->getNavMeshQuery()->findNearestPoly(goals + 3 * i, SNAP, crowd->getFilter(0),
                                                  &polygon, goal);
        if (polygon) crowd->requestMoveTarget(agents[i], polygon, goal);
    }
}

void step(dtCrowd* crowd, float seconds) { crowd->update(seconds, nullptr); }

void read_crowd(dtCrowd* crowd, float* positions, float* velocities) {
    for (int i = 0; i < crowd->getAgentCount(); ++i) {
        rcVcopy(positions + 3 * i, crowd->getAgent(i)->npos);
        rcVcopy(velocities + 3 * i, crowd->getAgent(i)->vel);
    }
}

}
