namespace Npchost
{
    /// <summary>What waits for the next step, as the JSON that it will be sent in. A value that cannot be written adds nothing.</summary>
    sealed class Inputs
    {
        readonly Message inputs = new Message(), places = new Message(), next = new Message();

        public void Add(string type, Fields fields)
        {
            Begin(type);
            next.WriteValue(fields);
            next.Append('}');
            MoveNextTo(inputs);
        }

        /// <summary>Adds an input that has a name and one point, which may have no y.</summary>
        public void Add(string type, string name, string key, double x, double? y, double z, double? facing = null)
        {
            Begin(type);
            next.Append("{\"name\":");
            next.WriteText(name);
            next.Append(',');
            next.WriteText(key);
            next.Append(":[");
            WritePoint(x, y, z);
            next.Append(']');
            if (facing.HasValue)
            {
                next.Append(",\"facing\":");
                next.WriteNumber(facing.Value);
            }
            next.Append("}}");
            MoveNextTo(inputs);
        }

        public void AddPlace(int id, double x, double y, double z)
        {
            next.Clear();
            next.WriteNumber(id);
            next.Append(',');
            WritePoint(x, y, z);
            MoveNextTo(places);
        }

        /// <summary>Writes them as fields of a step, and forgets them.</summary>
        public void MoveTo(Message request)
        {
            MoveList(",\"inputs\":[", inputs, request);
            MoveList(",\"places\":[", places, request);
        }

        static void MoveList(string opening, Message items, Message request)
        {
            if (items.Length == 0) return;
            request.Append(opening);
            request.Append(items);
            request.Append(']');
            items.Clear();
        }

        void Begin(string type)
        {
            next.Clear();
            next.Append('{');
            next.WriteText(type);
            next.Append(':');
        }

        void WritePoint(double x, double? y, double z)
        {
            next.WriteNumber(x);
            next.Append(',');
            if (y.HasValue)
            {
                next.WriteNumber(y.Value);
                next.Append(',');
            }
            next.WriteNumber(z);
        }

        void MoveNextTo(Message list)
        {
            if (list.Length > 0) list.Append(',');
            list.Append(next);
        }
    }
}
