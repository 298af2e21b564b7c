#if UNITY_2021_3_OR_NEWER
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

namespace Npchost
{
    /// <summary>Runs a scene file in the C library, one tick for each fixed update.</summary>
    [DefaultExecutionOrder(-100)]
    public sealed class NpcWorld : MonoBehaviour
    {
        [Tooltip("A scene file in StreamingAssets")]
        public string scene = "npcs.toml";
        [Tooltip("If set, the meshes under it replace the scene's level. They must have Read/Write enabled")]
        public Transform level;
        [Tooltip("Made for each NPC that has no NpcBody of its name")]
        public NpcBody npcPrefab;

        /// <summary>Null while this component is disabled.</summary>
        public Client Client { get; private set; }

        readonly Dictionary<string, NpcBody> views = new Dictionary<string, NpcBody>();
        readonly Dictionary<string, Body> bodies = new Dictionary<string, Body>();
        bool isStarted;

        internal void Attach(NpcBody view)
        {
            views[view.name] = view;
            view.Body = bodies.TryGetValue(view.name, out Body body) ? body : null;
        }

        internal void Detach(NpcBody view) => views.Remove(view.name);

        void OnEnable()
        {
            string mods = Path.Combine(Application.persistentDataPath, "mods");
            Client = Client.InProcess(new Fields
            {
                ["scene"] = Path.Combine(Application.streamingAssetsPath, scene),
                ["mods"] = Directory.Exists(mods) ? Directory.GetFileSystemEntries(mods).Where(IsMod).OrderBy(path => path, System.StringComparer.Ordinal) : null,
                ["watch"] = Application.isEditor,
            });
            Client.Added += OnAdded;
            Client.Removed += OnRemoved;
            Client.Traced += OnTraced;
            Client.Problem += Debug.LogWarning;
        }

        // Unity also calls this before it reloads scripts.
        void OnDisable()
        {
            foreach (Body body in bodies.Values.ToList()) OnRemoved(body);
            Client?.Dispose();
            Client = null;
            isStarted = false;
        }

        void FixedUpdate()
        {
            if (!isStarted) Begin();
            foreach (NpcBody view in views.Values) view.Report(Client);
            Client.Step();
            foreach (NpcBody view in views.Values) view.Follow();
        }

        // This waits for the first fixed update, when every NpcBody has attached itself.
        void Begin()
        {
            try
            {
                Client.Start(level == null ? null : new Fields { ["terrain"] = Triangles(level) });
            }
            catch (RefusedException)
            {
                enabled = false;
                throw;
            }
            Time.fixedDeltaTime = 1f / Client.TickRate;
            isStarted = true;
        }

        static bool IsMod(string path) => File.Exists(Path.Combine(path, "mod.toml")) || Path.GetExtension(path) == ".zip";

        static Fields Triangles(Transform root)
        {
            var vertices = new List<float>();
            var indices = new List<int>();
            foreach (MeshFilter filter in root.GetComponentsInChildren<MeshFilter>().Where(f => f.sharedMesh != null))
            {
                int first = vertices.Count / 3;
                bool isMirrored = filter.transform.localToWorldMatrix.determinant < 0;
                int[] corners = filter.sharedMesh.triangles;
                indices.AddRange((isMirrored ? Enumerable.Reverse(corners) : corners).Select(index => first + index));
                vertices.AddRange(filter.sharedMesh.vertices.Select(p => filter.transform.TransformPoint(p)).SelectMany(p => new[] { p.x, p.y, p.z }));
            }
            return new Fields { ["vertices"] = vertices, ["indices"] = indices };
        }

        void OnAdded(Body body)
        {
            bodies[body.Name] = body;
            if (views.TryGetValue(body.Name, out NpcBody view))
            {
                Attach(view);
            }
            else if (!body.IsPlayer && npcPrefab != null)
            {
                view = Instantiate(npcPrefab);
                view.Adopt(this, body.Name);
            }
        }

        void OnRemoved(Body body)
        {
            bodies.Remove(body.Name);
            if (views.TryGetValue(body.Name, out NpcBody view)) view.Lose();
        }

        void OnTraced(JsonView happened)
        {
            if (happened["event"].Text == "fault") Debug.LogWarning(happened["message"].Text);
            if (views.TryGetValue(happened["npc"].Text, out NpcBody view)) view.Tell(happened);
        }
    }
}
#endif
