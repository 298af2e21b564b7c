using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Npchost
{
    /// <summary>The C library, in the game's own process.</summary>
    sealed class Library : ITransport
    {
        const string File = "npchost";
        const int PoseWords = 8;

        [DllImport(File, CallingConvention = CallingConvention.Cdecl)]
        static extern ulong npchost_open(byte[] options);
        [DllImport(File, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr npchost_request(ulong host, byte[] request, IntPtr length, out IntPtr replyLength);
        [DllImport(File, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr npchost_poses(ulong host, out IntPtr count);
        [DllImport(File, CallingConvention = CallingConvention.Cdecl)]
        static extern void npchost_close(ulong host);

        readonly ulong host;
        float[] poses = Array.Empty<float>();

        /// <summary>If the options are wrong, the first request is told why.</summary>
        public Library(Fields options)
        {
            var text = new Message();
            text.WriteValue(options);
            text.Append('\0');
            host = npchost_open(text.Bytes);
        }

        // Unity keeps the library when it reloads scripts, and a world that nobody closed would stay in it.
        ~Library()
        {
            if (host != 0) npchost_close(host);
        }

        public string StepFields => ",\"poses\":false";

        public void Exchange(Message request, Message reply)
        {
            IntPtr text = npchost_request(host, request.Bytes, (IntPtr)request.Length, out IntPtr length);
            reply.Reserve(length.ToInt32());
            reply.Length = length.ToInt32();
            Marshal.Copy(text, reply.Bytes, 0, reply.Length);
            GC.KeepAlive(this);
        }

        public void MoveBodies(JsonView frame, Dictionary<int, Body> bodies)
        {
            IntPtr first = npchost_poses(host, out IntPtr count);
            int words = count.ToInt32() * PoseWords;
            if (words > poses.Length) poses = new float[2 * words];
            if (words > 0) Marshal.Copy(first, poses, 0, words);
            for (int i = 0; i < words; i += PoseWords)
            {
                if (bodies.TryGetValue(Marshal.ReadInt32(first, i * sizeof(float)), out Body body)) body.Move(poses, i + 1);
            }
            GC.KeepAlive(this);
        }

        public void Dispose()
        {
            npchost_close(host);
            GC.SuppressFinalize(this);
        }
    }
}
