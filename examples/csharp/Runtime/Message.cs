using System;
using System.Collections.Generic;
using System.Text;

namespace Npchost
{
    /// <summary>The UTF-8 of a request or a reply, in room that is used again.</summary>
    sealed class Message
    {
        const int MostTexts = 1 << 16, LongestKeptText = 256, MostKeptBytes = 4 << 20;

        public byte[] Bytes = new byte[4096];
        public int Length;

        // The strings that have been read, by a hash of their bytes, so that a name that comes again costs nothing.
        readonly Dictionary<ulong, KeyValuePair<byte[], string>> texts = new Dictionary<ulong, KeyValuePair<byte[], string>>();

        public void Clear()
        {
            if (Bytes.Length > MostKeptBytes) Bytes = new byte[4096];
            Length = 0;
        }

        /// <summary>Makes room for so many more bytes.</summary>
        public void Reserve(int count)
        {
            if (Length + count > Bytes.Length) Array.Resize(ref Bytes, (int)Math.Min(Math.Max(Length + count, 2L * Bytes.Length), int.MaxValue - 64));
        }

        public void Append(char ascii)
        {
            Reserve(1);
            Bytes[Length++] = (byte)ascii;
        }

        public void Append(string ascii)
        {
            Reserve(ascii.Length);
            foreach (char c in ascii) Bytes[Length++] = (byte)c;
        }

        public void Append(Message other)
        {
            Reserve(other.Length);
            Buffer.BlockCopy(other.Bytes, 0, Bytes, Length, other.Length);
            Length += other.Length;
        }

        /// <summary>Returns what stands between the quotes of a JSON string.</summary>
        public string Text(int start, int end)
        {
            if (end - start > LongestKeptText) return Unescape(start, end);
            ulong hash = 14695981039346656037;
            for (int i = start; i < end; i++) hash = unchecked((hash ^ Bytes[i]) * 1099511628211);
            if (texts.TryGetValue(hash, out var known) && Holds(start, end, known.Key)) return known.Value;
            if (texts.Count == MostTexts) texts.Clear();
            var written = new byte[end - start];
            Buffer.BlockCopy(Bytes, start, written, 0, written.Length);
            return (texts[hash] = new KeyValuePair<byte[], string>(written, Unescape(start, end))).Value;
        }

        bool Holds(int start, int end, byte[] other)
        {
            if (other.Length != end - start) return false;
            for (int i = 0; i < other.Length; i++)
            {
                if (Bytes[start + i] != other[i]) return false;
            }
            return true;
        }

        string Unescape(int start, int end)
        {
            string text = Encoding.UTF8.GetString(Bytes, start, end - start);
            if (Array.IndexOf(Bytes, (byte)'\\', start, end - start) < 0) return text;
            var plain = new StringBuilder();
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] != '\\') plain.Append(text[i]);
                else if (text[++i] != 'u') plain.Append("\b\f\n\r\t\"\\/"["bfnrt\"\\/".IndexOf(text[i])]);
                else plain.Append((char)Convert.ToInt32(text.Substring((i += 4) - 3, 4), 16));
            }
            return plain.ToString();
        }
    }
}
