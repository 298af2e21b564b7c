import * as host from "./imports";
import { Vec3 } from "./maths";
import { Order, SearchRecord } from "./records";
import { reset, take } from "./scratch";
import { Value } from "./value";

/** Which places `findPoints` gives. Zero means each number's default. */
export class Search {
  /** How far from the centre to look. */
  radius: f64 = 0;
  /** Where to look, in place of round the NPC. */
  center: Vec3 | null = null;
  /** Only places where someone who stands here could not see the NPC. */
  hiddenFrom: Vec3 | null = null;
  /** Only places where someone who stands here could see the NPC. */
  visibleFrom: Vec3 | null = null;
  /** How high above a place those looks aim. */
  height: f64 = 0;
  /** What `minDistance`, `maxDistance` and `Order.Far` measure from. */
  awayFrom: Vec3 | null = null;
  minDistance: f64 = 0;
  maxDistance: f64 = 0;
  maxWalk: f64 = 0;
  /** Find the posts with this tag and a free place. */
  tag: string = "";
  order: Order = Order.Walk;
  count: u32 = 0;
  /** The least distance between any two of them. */
  spacing: f64 = 0;
}

/** @internal */
export function searchRecord(search: Search): SearchRecord {
  const record = SearchRecord.blank();
  const center = search.center, hiddenFrom = search.hiddenFrom, visibleFrom = search.visibleFrom, awayFrom = search.awayFrom;
  record.setRadius(search.radius);
  record.setHasCenter(center != null);
  if (center) record.setCenter(center);
  record.setHasHiddenFrom(hiddenFrom != null);
  if (hiddenFrom) record.setHiddenFrom(hiddenFrom);
  record.setHasVisibleFrom(visibleFrom != null);
  if (visibleFrom) record.setVisibleFrom(visibleFrom);
  record.setHeight(search.height);
  record.setHasAwayFrom(awayFrom != null);
  if (awayFrom) record.setAwayFrom(awayFrom);
  record.setMinDistance(search.minDistance);
  record.setMaxDistance(search.maxDistance);
  record.setMaxWalk(search.maxWalk);
  record.setTag(search.tag);
  record.setOrder(search.order);
  record.setCount(search.count);
  record.setSpacing(search.spacing);
  return record;
}

/** @internal */
export function readPost(handle: u32, tags: bool): Value {
  reset();
  const size = host.postData(handle, tags, 0, 0), at = take(size);
  host.postData(handle, tags, at, size);
  return Value.decode(at);
}
