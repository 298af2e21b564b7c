use crate::records::SearchRecord;
use crate::{host, Npc, Order, Place, Post, Value, Vec3};

/// Which places `find_points` gives. Zero means each number's default.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// How far from the centre to look.
    pub radius: f64,
    /// Where to look, in place of round the NPC.
    pub center: Option<Vec3>,
    /// Only places where someone who stands here could not see the NPC.
    pub hidden_from: Option<Vec3>,
    /// Only places where someone who stands here could see the NPC.
    pub visible_from: Option<Vec3>,
    /// How high above a place those looks aim.
    pub height: f64,
    /// What `min_distance`, `max_distance` and `Order::Far` measure from.
    pub away_from: Option<Vec3>,
    pub min_distance: f64,
    pub max_distance: f64,
    pub max_walk: f64,
    /// Find the posts with this tag and a free place.
    pub tag: &'a str,
    pub order: Order,
    pub count: u32,
    /// The least distance between any two of them.
    pub spacing: f64,
}

impl Default for Search<'_> {
    fn default() -> Self {
        Self {
            radius: 0.,
            center: None,
            hidden_from: None,
            visible_from: None,
            height: 0.,
            away_from: None,
            min_distance: 0.,
            max_distance: 0.,
            max_walk: 0.,
            tag: "",
            order: Order::Walk,
            count: 0,
            spacing: 0.,
        }
    }
}

impl Search<'_> {
    fn record(self) -> SearchRecord {
        SearchRecord {
            radius: self.radius,
            has_center: self.center.is_some(),
            center: self.center.unwrap_or_default(),
            has_hidden_from: self.hidden_from.is_some(),
            hidden_from: self.hidden_from.unwrap_or_default(),
            has_visible_from: self.visible_from.is_some(),
            visible_from: self.visible_from.unwrap_or_default(),
            height: self.height,
            has_away_from: self.away_from.is_some(),
            away_from: self.away_from.unwrap_or_default(),
            min_distance: self.min_distance,
            max_distance: self.max_distance,
            max_walk: self.max_walk,
            tag: self.tag.as_ptr(),
            tag_length: self.tag.len(),
            order: self.order,
            count: self.count,
            spacing: self.spacing,
            ..SearchRecord::blank()
        }
    }
}

impl Post {
    /// A list of its tags.
    pub fn tags(self) -> Value {
        self.value(true)
    }

    pub fn data(self) -> Value {
        self.value(false)
    }

    fn value(self, tags: bool) -> Value {
        // SAFETY: `fetch` passes room for `capacity` bytes.
        Value::fetch(|out, capacity| unsafe { host::post_data(self.0, tags, out, capacity) })
    }
}

/// Places and doors.
impl<P, M> Npc<P, M> {
    /// Places that the NPC can walk to and back from, best first.
    pub fn find_points(&self, search: Search) -> Vec<Place> {
        const MOST: usize = 64;
        let mut found = Vec::with_capacity(MOST);
        found.push(Place::blank());
        // SAFETY: the host reads the first size, and writes every field of the places that it counts.
        unsafe {
            let count = host::find_points(&search.record(), found.as_mut_ptr(), MOST);
            found.set_len(count);
        }
        found
    }

    /// Gives up the NPC's place at a post, and takes one at the post with an id if one is free.
    /// With "" it only gives up.
    pub fn claim(&self, post: &str) {
        host::claim(post.as_ptr(), post.len());
    }

    /// Starts the action `door`, which opens or closes a door that is within reach.
    pub fn set_door(&self, id: &str, open: bool) {
        host::set_door(id.as_ptr(), id.len(), open);
    }
}
