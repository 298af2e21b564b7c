#if UNITY_2021_3_OR_NEWER
using UnityEngine;
using UnityEngine.Events;

namespace Npchost
{
    /// <summary>Ties a game object to the NPC or the player of the same name. An NPC moves its object, and a player follows its.</summary>
    public sealed class NpcBody : MonoBehaviour
    {
        public NpcWorld world;
        public UnityEvent<string> stateEntered = new UnityEvent<string>();
        public UnityEvent<string> spoke = new UnityEvent<string>();
        public UnityEvent<string> emitted = new UnityEvent<string>();

        /// <summary>Null while the world has nobody of this name.</summary>
        public Body Body { get; internal set; }

        bool isFromPrefab;

        void OnEnable()
        {
            if (world != null) world.Attach(this);
        }

        void OnDisable()
        {
            if (world != null) world.Detach(this);
        }

        internal void Adopt(NpcWorld owner, string bodyName)
        {
            name = bodyName;
            world = owner;
            isFromPrefab = true;
            world.Attach(this);
        }

        internal void Lose()
        {
            Body = null;
            if (!isFromPrefab) return;
            // A load brings the name back before the object is destroyed, and that needs a new one.
            world.Detach(this);
            world = null;
            Destroy(gameObject);
        }

        internal void Report(Client client)
        {
            if (Body == null || !Body.IsPlayer) return;
            Vector3 at = transform.position;
            client.Place(Body, at.x, at.y, at.z);
        }

        internal void Follow()
        {
            if (Body == null || Body.IsPlayer) return;
            transform.SetPositionAndRotation(new Vector3((float)Body.X, (float)Body.Y, (float)Body.Z), Quaternion.Euler(0, 90 - (float)Body.Facing, 0));
        }

        internal void Tell(JsonView happened)
        {
            string kind = happened["event"].Text;
            if (kind == "state") stateEntered.Invoke(happened["state"].Text);
            else if (kind == "say" || kind == "line") spoke.Invoke(happened["text"].Text);
            else if (kind == "emit") emitted.Invoke(happened["name"].Text);
        }
    }
}
#endif
