using System;
using System.Collections;
using System.Globalization;

namespace Npchost
{
    /// <summary>Writes JSON, the same in every locale. Strings and everyday numbers allocate nothing.</summary>
    static class JsonWriter
    {
        /// <summary>Writes null, booleans, numbers, strings, dictionaries and lists, and a byte array as base64.</summary>
        public static void WriteValue(this Message to, object value)
        {
            if (value == null) to.Append("null");
            else if (value is bool flag) to.Append(flag ? "true" : "false");
            else if (value is string text) to.WriteText(text);
            else if (value is byte[] bytes) to.WriteText(Convert.ToBase64String(bytes));
            else if (value is double || value is float) to.WriteNumber(Convert.ToDouble(value, CultureInfo.InvariantCulture));
            else if (value is IDictionary fields) to.WriteObject(fields);
            else if (value is IEnumerable items) to.WriteList(items);
            else if (value.GetType().IsPrimitive) to.Append(Convert.ToString(value, CultureInfo.InvariantCulture));
            else throw new ArgumentException("a " + value.GetType() + " has no JSON form");
        }

        /// <summary>Writes enough digits to give the same bits back.</summary>
        public static void WriteNumber(this Message to, double number)
        {
            if (double.IsNaN(number) || double.IsInfinity(number)) throw new ArgumentException("a number is NaN or infinite");
            double size = Math.Abs(number);
            if (size >= 1e18 || size > 0 && size < 1e-18)
            {
                to.Append(number.ToString("G17", CultureInfo.InvariantCulture));
                return;
            }
            if (BitConverter.DoubleToInt64Bits(number) < 0) to.Append('-');
            long whole = (long)size;
            int start = to.Length;
            to.WriteDigits(whole);
            to.WriteFraction(size - whole, whole == 0 ? 0 : to.Length - start);
        }

        static void WriteDigits(this Message to, long whole)
        {
            if (whole >= 10) to.WriteDigits(whole / 10);
            to.Append((char)('0' + whole % 10));
        }

        // Two words hold the fraction exactly, and each multiplication by ten carries its next digit out of them.
        static void WriteFraction(this Message to, double fraction, int significantDigits)
        {
            const int Bits = 60, EnoughDigits = 18;
            const ulong One = 1UL << Bits;
            ulong high = (ulong)(long)(fraction * One), low = (ulong)(long)((fraction * One - (long)high) * One);
            if (fraction > 0) to.Append('.');
            while ((high | low) != 0 && significantDigits < EnoughDigits)
            {
                low *= 10;
                high = high * 10 + (low >> Bits);
                to.Append((char)('0' + (high >> Bits)));
                if (significantDigits > 0 || high >= One) significantDigits++;
                low %= One;
                high %= One;
            }
        }

        public static void WriteText(this Message to, string text)
        {
            to.Append('"');
            foreach (char c in text)
            {
                if (c >= ' ' && c <= '~' && c != '"' && c != '\\')
                {
                    to.Append(c);
                    continue;
                }
                to.Append("\\u");
                for (int shift = 12; shift >= 0; shift -= 4) to.Append("0123456789abcdef"[c >> shift & 15]);
            }
            to.Append('"');
        }

        static void WriteObject(this Message to, IDictionary fields)
        {
            to.Append('{');
            int start = to.Length;
            foreach (DictionaryEntry field in fields)
            {
                if (to.Length > start) to.Append(',');
                to.WriteText((string)field.Key);
                to.Append(':');
                to.WriteValue(field.Value);
            }
            to.Append('}');
        }

        static void WriteList(this Message to, IEnumerable items)
        {
            to.Append('[');
            int start = to.Length;
            foreach (object item in items)
            {
                if (to.Length > start) to.Append(',');
                to.WriteValue(item);
            }
            to.Append(']');
        }
    }
}
