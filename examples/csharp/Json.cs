using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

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

        object Get(string key)
        {
            object value;
            return TryGetValue(key, out value) ? value : null;
        }
    }

    /// <summary>Just enough JSON for the bridge, the same in every locale.</summary>
    public sealed class Json
    {
        /// <summary>Writes null, booleans, numbers, strings, dictionaries and lists, and a byte array as base64.</summary>
        public static void Write(StringBuilder to, object value)
        {
            if (value == null) to.Append("null");
            else if (value is bool) to.Append((bool)value ? "true" : "false");
            else if (value is string) WriteText(to, (string)value);
            else if (value is byte[]) WriteText(to, Convert.ToBase64String((byte[])value));
            else if (value is double || value is float) WriteReal(to, Convert.ToDouble(value));
            else if (value is IDictionary) WriteObject(to, (IDictionary)value);
            else if (value is IEnumerable) WriteList(to, (IEnumerable)value);
            else if (value.GetType().IsPrimitive) to.Append(Convert.ToDecimal(value).ToString(CultureInfo.InvariantCulture));
            else throw new ArgumentException("a " + value.GetType() + " has no JSON form");
        }

        static void WriteReal(StringBuilder to, double number)
        {
            if (double.IsNaN(number) || double.IsInfinity(number)) throw new ArgumentException("a number is NaN or infinite");
            // "R" loses the last bit of some numbers on older runtimes.
            to.Append(number.ToString("G17", CultureInfo.InvariantCulture));
        }

        static void WriteText(StringBuilder to, string text)
        {
            to.Append('"');
            foreach (char c in text)
            {
                // With only ASCII written, the encoding of the pipe does not matter.
                if (c < ' ' || c > '~' || c == '"' || c == '\\') to.Append("\\u").Append(((int)c).ToString("x4"));
                else to.Append(c);
            }
            to.Append('"');
        }

        static void WriteObject(StringBuilder to, IDictionary fields)
        {
            int start = to.Append('{').Length;
            foreach (DictionaryEntry field in fields)
            {
                if (to.Length > start) to.Append(',');
                WriteText(to, (string)field.Key);
                Write(to.Append(':'), field.Value);
            }
            to.Append('}');
        }

        static void WriteList(StringBuilder to, IEnumerable items)
        {
            int start = to.Append('[').Length;
            foreach (object item in items)
            {
                if (to.Length > start) to.Append(',');
                Write(to, item);
            }
            to.Append(']');
        }

        /// <summary>Reads a reply, which has no space between its tokens, into Fields, lists, strings, doubles and booleans.</summary>
        public static object Read(string text) => new Json { text = text }.Value();

        string text;
        int at;

        object Value()
        {
            if (Take('{')) return ObjectRest();
            if (Take('[')) return ListRest();
            if (Take('"')) return TextRest();
            int start = at;
            while (at < text.Length && text[at] != ',' && text[at] != ']' && text[at] != '}') at++;
            string word = text.Substring(start, at - start);
            if (word == "null") return null;
            if (word == "true" || word == "false") return word == "true";
            return double.Parse(word, NumberStyles.Float, CultureInfo.InvariantCulture);
        }

        Fields ObjectRest()
        {
            var fields = new Fields();
            for (; !Take('}'); Take(','))
            {
                var key = (string)Value();
                Take(':');
                fields[key] = Value();
            }
            return fields;
        }

        List<object> ListRest()
        {
            var items = new List<object>();
            for (; !Take(']'); Take(',')) items.Add(Value());
            return items;
        }

        string TextRest()
        {
            var result = new StringBuilder();
            while (!Take('"'))
            {
                if (!Take('\\')) result.Append(text[at++]);
                else if (!Take('u')) result.Append("\b\f\n\r\t\"\\/"["bfnrt\"\\/".IndexOf(text[at++])]);
                else result.Append((char)Convert.ToInt32(text.Substring((at += 4) - 4, 4), 16));
            }
            return result.ToString();
        }

        bool Take(char c)
        {
            if (text[at] != c) return false;
            at++;
            return true;
        }
    }
}
