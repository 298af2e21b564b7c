using System.Collections.Generic;

namespace Npchost
{
    /// <summary>A JSON object. The getters give a default for a missing key, as the protocol leaves those out.</summary>
    public sealed class Fields : Dictionary<string, object>
    {
        public string Text(string key) => Get(key) as string ?? "";
        public double Number(string key) => Get(key) as double? ?? 0;
        public bool Flag(string key) => Get(key) as bool? ?? false;
        public Fields Object(string key) => Get(key) as Fields ?? new Fields();
        public List<object> List(string key) => Get(key) as List<object> ?? new List<object>();

        object Get(string key) => TryGetValue(key, out object value) ? value : null;
    }
}
