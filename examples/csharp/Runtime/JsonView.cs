using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Npchost
{
    /// <summary>
    /// A value in a reply, read where it lies, with no allocation. It is good until the handler that got it returns.
    /// A missing value reads as "", 0, false or an empty list.
    /// </summary>
    public struct JsonView
    {
        // A reply has no space between its tokens.
        readonly Message message;
        readonly int at;

        internal JsonView(Message message, int at)
        {
            this.message = message;
            this.at = at;
        }

        public bool Exists => message != null;
        public bool Flag => First == 't';
        /// <summary>Only a text that has not come before is allocated.</summary>
        public string Text => First == '"' ? message.Text(at + 1, End() - 1) : "";
        public double Number => First == '-' || First >= '0' && First <= '9' ? ReadNumber() : 0;

        /// <summary>The field of an object with a key, which must be plain ASCII.</summary>
        public JsonView this[string key]
        {
            get
            {
                for (JsonView name = Inside('{'); name.Exists; name = name.Next.Next)
                {
                    if (name.Is(key)) return name.Next;
                }
                return default(JsonView);
            }
        }

        /// <summary>The items of a list, for foreach.</summary>
        public Items GetEnumerator() => new Items(Inside('['));

        public struct Items
        {
            JsonView next;

            internal Items(JsonView first)
            {
                next = first;
                Current = default(JsonView);
            }

            public JsonView Current { get; private set; }

            public bool MoveNext()
            {
                Current = next;
                next = next.Next;
                return Current.Exists;
            }
        }

        /// <summary>A copy to keep: Fields, a List of objects, a string, a double, a bool or null.</summary>
        public object Copy()
        {
            switch (First)
            {
                case '{':
                    var fields = new Fields();
                    for (JsonView name = Inside('{'); name.Exists; name = name.Next.Next) fields[name.Text] = name.Next.Copy();
                    return fields;
                case '[':
                    var items = new List<object>();
                    foreach (JsonView item in this) items.Add(item.Copy());
                    return items;
                case '"':
                    return Text;
                case 't':
                case 'f':
                    return Flag;
                case 'n':
                    return null;
                default:
                    return Number;
            }
        }

        /// <summary>Reads this number, and moves on to the next of its list.</summary>
        internal static double TakeNumber(ref JsonView item)
        {
            double number = item.Number;
            item = item.Next;
            return number;
        }

        internal JsonView Inside(char opening) => First == opening && !IsClosing(message.Bytes[at + 1]) ? new JsonView(message, at + 1) : default(JsonView);

        internal bool Is(string ascii)
        {
            if (First != '"') return false;
            for (int i = 0; i < ascii.Length; i++)
            {
                if (message.Bytes[at + 1 + i] != ascii[i]) return false;
            }
            return message.Bytes[at + 1 + ascii.Length] == '"';
        }

        /// <summary>The value or key that follows in the same list or object.</summary>
        internal JsonView Next
        {
            get
            {
                if (!Exists) return this;
                int end = End();
                return IsClosing(message.Bytes[end]) ? default(JsonView) : new JsonView(message, end + 1);
            }
        }

        char First => Exists ? (char)message.Bytes[at] : 'n';

        static bool IsClosing(byte b) => b == ']' || b == '}';

        int End()
        {
            byte[] bytes = message.Bytes;
            for (int i = at, depth = 0; ; i++)
            {
                byte b = bytes[i];
                if (b == '"') i = ClosingQuote(bytes, i);
                else if (b == '[' || b == '{') depth++;
                else if (depth == 0 && (b == ',' || b == ':' || IsClosing(b))) return i;
                else if (IsClosing(b)) depth--;
            }
        }

        static int ClosingQuote(byte[] bytes, int opening)
        {
            int i = opening + 1;
            while (bytes[i] != '"') i += bytes[i] == '\\' ? 2 : 1;
            return i;
        }

        // Up to 15 digits and their power of ten are exact as doubles, so one division rounds correctly.
        double ReadNumber()
        {
            int start = First == '-' ? at + 1 : at, end = End();
            double digits = 0, scale = 0;
            for (int i = start; i < end; i++)
            {
                byte b = message.Bytes[i];
                if (b == 'e' || i - start == 15) return double.Parse(Encoding.ASCII.GetString(message.Bytes, at, end - at), NumberStyles.Float, CultureInfo.InvariantCulture);
                scale = b == '.' ? 1 : scale * 10;
                if (b != '.') digits = digits * 10 + (b - '0');
            }
            double size = scale == 0 ? digits : digits / scale;
            return start > at ? -size : size;
        }
    }
}
